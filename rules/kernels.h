// What the rules on arguments, launches and structs share: a kernel's side of a call, and words for it.
#pragma once

#include "model/kernel.h"
#include "model/memory.h"
#include "rules/rule.h"

// One argument of one kernel.
typedef struct {
    const Kernel *kernel; // NULL where unknown
    int64_t index;        // -1 where unknown
    const Param *param;   // NULL where unknown, as for PARAM_UNKNOWN
} ArgSlot;

ArgSlot arg_slot(const Kernel *kernel, int64_t index);
// Of a call of ACTION_SET_ARG.
ArgSlot call_slot(const Call *call);

// The kernel of a call of ACTION_LAUNCH, where it is known; else NULL.
static inline const Kernel *launched_kernel(const Call *call)
{
    const Object *kernel = call->function->action == ACTION_LAUNCH ? call_handle(call, ROLE_KERNEL) : NULL;
    return kernel ? kernel->kernel : NULL;
}

// The same, where its body is known too.
static inline const Kernel *launched_body(const Call *call)
{
    const Kernel *kernel = launched_kernel(call);
    return kernel && kernel->signature && kernel->signature->usage ? kernel : NULL;
}

// The memory object that is bound to an argument, or NULL.
static inline const Object *bound_memory(const Kernel *kernel, uint32_t index)
{
    const KernelArg *arg = kernel_arg(kernel, index);
    return arg ? value_object_of(arg->value, HANDLE_MEM) : NULL;
}

typedef struct {
    ArgSlot slot; // its parameter is PARAM_BUFFER
    const Object *buffer;
    Span span; // of the argument, where it is set
} BoundBuffer;

// Visits the buffer that a call sets, or each that it launches with, where the type of its data is known.
// A buffer may get its data before or after it is set.
void each_typed_buffer(RuleContext *ctx, const Call *call,
                       void (*visit)(RuleContext *ctx, const BoundBuffer *bound));

// "kernel 'blur'", or "the kernel".
const char *kernel_phrase(RuleContext *ctx, const Kernel *kernel);
// "argument 2 ('width') of 'blur'", or as much of that as is known.
const char *slot_phrase(RuleContext *ctx, ArgSlot slot);
// "a buffer", "a 4-byte 'int'".
const char *param_phrase(RuleContext *ctx, const Param *param);
// "64", "16 x 16". NULL where a size has no name.
const char *sizes_phrase(RuleContext *ctx, const Number *sizes, uint32_t dimensions);
// "work-item (79, 63)".
const char *item_phrase(RuleContext *ctx, const Witness *witness, uint32_t dimensions);
// Adds nothing where the parameter is unknown.
void note_param(Diagnostic *d, ArgSlot slot);
