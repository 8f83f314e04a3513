/* Shuffles by constant indices, for which the compiler picks the instructions. */
#ifndef LS_LANES_PICK_H
#define LS_LANES_PICK_H

#ifndef LS_PICK_ITEMS
#error "define LS_PICK_ITEMS first"
#endif

/* Elements picked from a and then b, as if they were one array. */
#ifdef __clang__
#define LS_PICK(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LS_PICK(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

#define LS_FOUR(indices, n, x)                                                                     \
  indices(n, x), indices((n + 1), x), indices((n + 2), x), indices((n + 3), x)
#define LS_EIGHT(indices, n, x) LS_FOUR(indices, n, x), LS_FOUR(indices, (n + 4), x)

/* The list that `indices(item, x)` gives for each of LS_PICK_ITEMS in turn. */
#if LS_PICK_ITEMS == 1
#define LS_EACH(indices, x) indices(0, x)
#elif LS_PICK_ITEMS == 2
#define LS_EACH(indices, x) indices(0, x), indices(1, x)
#elif LS_PICK_ITEMS == 4
#define LS_EACH(indices, x) LS_FOUR(indices, 0, x)
#elif LS_PICK_ITEMS == 8
#define LS_EACH(indices, x) LS_EIGHT(indices, 0, x)
#else
#define LS_EACH(indices, x) LS_EIGHT(indices, 0, x), LS_EIGHT(indices, 8, x)
#endif

#endif
