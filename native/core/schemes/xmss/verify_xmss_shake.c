#include "hash_shake.h"
#include "verify.template.h"
