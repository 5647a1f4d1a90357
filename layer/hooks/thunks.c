/* A thunk declares more parameters than any command has, and passes them all on.
 *
 * Linux's calling conventions put integers and pointers in one set of registers, floats in another,
 * and whatever does not fit on the stack, in order. So parameters that fill both sets and then a
 * stretch of the stack hold every real argument bit for bit. The rest is whatever was in the spare
 * registers and the caller's frame, which the thunk only reads and the next layer ignores. The
 * longest command so far, vkCmdTraceRaysNV, takes 26 words in a 32-bit program. */
#include "layer/hooks/thunks.h"

#include "layer/recording/newer_commands.h"
#include "layer/recording/recorder.h"

#define EIGHT(type, name)                                                                          \
    type name##0, type name##1, type name##2, type name##3, type name##4, type name##5,            \
        type name##6, type name##7
#define WORDS(type) EIGHT(type, a), EIGHT(type, b), EIGHT(type, c), EIGHT(type, d)

#ifdef __i386__ /* which passes floats on the stack too */
#define PARAMETERS VkCommandBuffer handle, WORDS(uintptr_t)
#define ARGUMENTS handle, WORDS()
#else
#define PARAMETERS VkCommandBuffer handle, WORDS(uintptr_t), EIGHT(double, f)
#define ARGUMENTS handle, WORDS(), EIGHT(, f)
#endif

/* A few commands return a VkResult. */
typedef VkResult(VKAPI_PTR *any_command)(PARAMETERS);

/* The number comes last, where it disturbs no other argument. */
__attribute__((noinline)) static VkResult pass_on(PARAMETERS, size_t number)
{
    const struct thunk_target *target = &device_find(handle)->thunk_targets[number];
    struct command_buffer *cb = command_buffer_find(handle);
    bool cut_after = cb && newer_command_begin(cb, target->effects);
    VkResult result = ((any_command)atomic_load(&target->next))(ARGUMENTS);
    if (cut_after)
        recorder_cut(cb);
    return result;
}

/* The result is volatile to prevent a tail call, which could write to the thunk's own stack
 * arguments. Most of those are really the caller's variables. */
#define DEFINE_THUNK(high, low)                                                                    \
    static VKAPI_ATTR VkResult VKAPI_CALL thunk_##high##low(PARAMETERS)                            \
    {                                                                                              \
        volatile VkResult result = pass_on(ARGUMENTS, 8 * (high) + (low));                         \
        return result;                                                                             \
    }
#define NAME_THUNK(high, low) thunk_##high##low,

/* clang-format off */
#define ROW(X, n) X(n, 0) X(n, 1) X(n, 2) X(n, 3) X(n, 4) X(n, 5) X(n, 6) X(n, 7)
#define ALL(X) ROW(X, 0) ROW(X, 1) ROW(X, 2) ROW(X, 3) ROW(X, 4) ROW(X, 5) ROW(X, 6) ROW(X, 7)
/* clang-format on */

ALL(DEFINE_THUNK)

static const any_command thunks[] = {ALL(NAME_THUNK)};
_Static_assert(COUNT_OF(thunks) == THUNK_COUNT, "each target has a thunk");

PFN_vkVoidFunction thunk_for(struct thunk_target targets[THUNK_COUNT], PFN_vkVoidFunction next,
                             unsigned effects)
{
    for (size_t i = 0; i < THUNK_COUNT; i++) {
        PFN_vkVoidFunction found = NULL;
        if (atomic_compare_exchange_strong(&targets[i].next, &found, next) || found == next) {
            targets[i].effects |= effects;
            return (PFN_vkVoidFunction)thunks[i];
        }
    }
    return NULL;
}
