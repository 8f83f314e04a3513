#include "hash_sha256.h"
#if defined(LS_SHORT_KERNELS) && !defined(LS_SMALLEST) && !defined(LS_OWN_LMS_CHAINS)
#include "short_chains.template.h"
#else
#include "chains.template.h"
#endif
#include "verify.template.h"
