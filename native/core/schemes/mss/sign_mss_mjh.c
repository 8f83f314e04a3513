#include "suite_mjh.h"
#include "sign.template.h"
