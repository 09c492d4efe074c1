// Arithmetic on a handle, as it is written: `(cl_mem)((float *)buffer + row * width)`.
#pragma once

#include "rules/rule.h"

typedef struct {
    const IrFunction *function;
    const IrNode *handle; // `buffer`
    const IrNode *first;  // the arithmetic that is done on the handle itself
    const IrNode *whole;  // with all further arithmetic, and the casts around it
    const IrNode *parent; // of `whole`; NULL where the function does not hold it
} Shift;

// What the node moves, if it is `a + n`, `a - n`, `a += n`, `a++`, `&a[n]` or their like; else NULL.
const IrNode *shifted_operand(const IrNode *node);
// Of a chain such as `a + n + m`, the step that is done first.
const IrNode *first_shift(const IrNode *node);
Shift shift_around(const IrFunction *function, const IrNode *first);

// Offers the edit that does what the author meant, and says what there is to know about it. `object` is the
// buffer, or NULL where no path has seen it.
void advise_on_shift(RuleContext *ctx, Diagnostic *d, const Shift *shift, const Object *object);
