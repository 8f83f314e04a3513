#include "suite_mmo.h"
#include "sign.template.h"
