/* What the library asks of the compiler beyond C11. GCC and Clang give all of it. */
#ifndef R5_COMPILER_H
#define R5_COMPILER_H

#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the library needs a little-endian processor"
#endif

/* Unoptimized code keeps every variable in its frame, where the wiping does not look. */
#ifndef __OPTIMIZE__
#error "the Round5 library needs optimization, or secrets stay on the stack: use -O2, not -O0"
#endif

#define R5_INLINE static inline __attribute__((always_inline))
/* Keeps a function's frame and code apart from its caller's. */
#define R5_NOINLINE __attribute__((noinline))
/* Such functions are linked side by side, so that they do not evict each other from a small cache.
 */
#define R5_SIDE_BY_SIDE __attribute__((hot))
/* Returns with zeros in the general scratch registers, unless it ends in a tail call. Clang has
 * this only in some versions and for some processors, and silently ignores it for the others. */
#ifdef __clang__
#define R5_CLEAR_REGISTERS
#else
#define R5_CLEAR_REGISTERS __attribute__((noipa, zero_call_used_regs("all-gpr")))
#endif
/* Keeps the code that this guards off the cache lines of the usual path. */
#define R5_RARELY(condition) __builtin_expect(!!(condition), 0)
/* Starts a function on a line of the SoC's instruction cache, so that it needs the fewest. */
#define R5_LINE_ALIGNED __attribute__((aligned(32)))
/* For a status that a caller must not drop. */
#define R5_MUST_USE __attribute__((warn_unused_result))
#define R5_UNROLL _Pragma("GCC unroll 64")
#define R5_ROLLED _Pragma("GCC unroll 1")

/* Gives `value`, and makes the compiler compute such values in the order in which they are written.
 * It adds no instruction. The inner loops are written in an order that fits the registers and hides
 * the two or three cycles that a load or product takes. Left alone, compilers reorder and spill. */
#define R5_IN_ORDER(value)                                                                         \
    __extension__({                                                                                \
        __auto_type ordered_ = (value);                                                            \
        __asm__ volatile("" : "+r"(ordered_));                                                     \
        ordered_;                                                                                  \
    })

/* For reading or writing aligned words of memory that has another type. */
typedef uint32_t __attribute__((may_alias)) r5_any_word;

#define R5_MIN(a, b) ((a) < (b) ? (a) : (b))
#define R5_DIVIDE_UP(a, b) (((a) + (b) - 1) / (b))

#endif
