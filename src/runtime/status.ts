/** The C core's `ls_status` (native/core/include/leafsign/common.h). */
export const OK = 0;
export const MISMATCH = 1;
export const MALFORMED = 2;
export const BAD_PUBLIC_KEY = 3;
export const BAD_SCHEME = 4;
export const BAD_STATE = 5;
export const NEWER_STATE = 6;
export const EXHAUSTED = 7;
export const OUT_OF_ORDER = 8;
export const CANCELLED = 10;
