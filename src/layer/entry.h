// The ways into the layer: its exports, a loader's call of clInitLayer, dlsym, and fetched extensions. All
// lead to one wrapper for each function.
#pragma once

#include "layer/layer.h"

// A caller removes its own arguments from the stack, so one signature can stand for every function.
#define PARAMETERS                                                                                          \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, \
        Word n, Word o, Word p
typedef Word AnyFunction(PARAMETERS);

// The body of a wrapper. Only the fields that are read before they are written are set: zeroing the rest
// would show in every call.
#define INTERCEPTED(call)                                                              \
    Intercepted call;                                                                  \
    memcpy((call).arguments, (Word[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p}, \
           sizeof(call).arguments);                                                    \
    (call).frame = __builtin_frame_address(0);                                         \
    (call).caller = (Word)__builtin_return_address(0)

static inline Word call_with(void *entry, const Word *w)
{
    return ((AnyFunction *)entry)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                                  w[12], w[13], w[14], w[15]);
}

extern const cl_icd_dispatch wrappers;

// Where a table has this core function.
void **table_entry(const cl_icd_dispatch *table, const ApiFunction *function);

// Records the call, and has `entry` perform it, or with NULL the driver's table.
Word intercept(Intercepted *call, const ApiFunction *function, void *entry);

// Calls now go to this table.
void set_driver(const cl_icd_dispatch *table);
// Whether this thread is in a call that the program made.
bool is_inside_call(void);
// Whether that call reached a loader just as it took the layer in, and so now comes by a second time.
bool is_second_pass(void);
