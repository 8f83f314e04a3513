#include "lanes/sha512.h"
#include "lanes/batch.template.h"
