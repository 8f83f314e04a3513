#include "suite_mmo.h"
#include "verify.template.h"
