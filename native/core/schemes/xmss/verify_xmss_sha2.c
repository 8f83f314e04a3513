#include "hash_sha2.h"
#include "verify.template.h"
