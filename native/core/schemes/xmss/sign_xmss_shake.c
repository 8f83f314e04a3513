#include "hash_shake.h"
#include "sign.template.h"
