/* NEON, for kernels across lanes. */
#define LS_VECTOR_BYTES 16
