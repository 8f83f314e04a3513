// A newer GCC refers to two functions that GCC 8's library, which Node 20 runs on, lacks. These are
// their forerunners. See scripts/lib/library-floor.mjs.
#pragma once

#include <cstdlib>

#if defined(__GLIBC__) && defined(__GLIBCXX__) && (defined(__x86_64__) || defined(__aarch64__))
__asm__(".symver _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE,"
        "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE@GLIBCXX_3.4.11");
__asm__(".symver _ZSt28__throw_bad_array_new_lengthv,_ZSt17__throw_bad_allocv@GLIBCXX_3.4");
#endif
