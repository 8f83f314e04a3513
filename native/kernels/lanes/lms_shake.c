#include "../../core/hash/lanes/keccak.h"
#include "../../core/schemes/lms/lanes_chains.template.h"
#include "../../core/schemes/lms/lanes_keys.template.h"
