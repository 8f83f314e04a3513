#include "../dispatch/cpu.h"

#ifdef LS_X86
#include "streams_shani.h"

#include "../streams/xmss.h"
#endif
