#include "suite_shake.h"
#include "sign.template.h"
