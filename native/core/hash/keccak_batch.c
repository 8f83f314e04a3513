#include "lanes/keccak.h"
#include "lanes/batch.template.h"
