#include "suite_mjh.h"
#include "verify.template.h"
