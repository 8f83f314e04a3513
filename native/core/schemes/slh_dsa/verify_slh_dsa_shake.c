#include "suite_shake.h"
#include "verify.template.h"
