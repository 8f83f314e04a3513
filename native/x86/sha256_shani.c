#include "../dispatch/cpu.h"

#ifdef LS_X86
#include "streams_shani.h"

#include "../streams/batch.h"
#include "../streams/blocks.h"
#endif
