#include "suite_sha2.h"
#include "sign.template.h"
