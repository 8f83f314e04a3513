/* SSE4.1, for kernels across lanes. */
#define LS_VECTOR_BYTES 16
