#include "../dispatch/cpu.h"

#ifdef LS_X86
#include "streams_shani.h"

#include "../streams/slh_dsa.h"
#endif
