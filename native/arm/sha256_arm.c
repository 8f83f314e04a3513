#include "../dispatch/cpu.h"

#ifdef LS_ARM
#include "streams_sha2.h"

#include "../streams/batch.h"
#include "../streams/blocks.h"
#endif
