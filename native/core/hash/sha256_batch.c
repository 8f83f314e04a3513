#include "sha256.h"

#ifndef LS_SHA256_ENGINE
#include "lanes/sha256.h"
#include "lanes/batch.template.h"
#endif
