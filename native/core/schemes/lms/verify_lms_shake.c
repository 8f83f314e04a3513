#include "hash_shake.h"
#include "chains.template.h"
#include "verify.template.h"
