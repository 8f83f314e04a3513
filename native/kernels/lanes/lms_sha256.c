#include "../../core/hash/lanes/sha256.h"
#include "../../core/schemes/lms/lanes_chains.template.h"
#include "../../core/schemes/lms/lanes_keys.template.h"
