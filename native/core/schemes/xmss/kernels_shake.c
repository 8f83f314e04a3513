#include "../../hash/lanes/keccak.h"
#include "lanes.template.h"
