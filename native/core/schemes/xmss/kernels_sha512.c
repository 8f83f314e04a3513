#include "../../hash/lanes/sha512.h"
#include "lanes.template.h"
