// What the rules share to report a fault that the sanitizer saw.
#pragma once

#include "model/fault.h"
#include "rules/rule.h"

// "reads", "writes", "updates".
const char *fault_verb(const FaultAccess *access);
// "buffer 'x'", "__local array 'tile'".
const char *fault_object_phrase(RuleContext *ctx, const KernelFault *fault);
// "work-item 17", "work-item (3, 4)", or "another work-item".
const char *fault_item_phrase(RuleContext *ctx, const KernelFault *fault, const FaultAccess *access);
// "element 64" or, where the access is not of one element, "bytes 12 to 27".
const char *fault_position_phrase(RuleContext *ctx, const KernelFault *fault);

// As report(), at the kernel's line. It adds the fault's count even to a finding that was made before.
Diagnostic *report_fault(RuleContext *ctx, const KernelFault *fault, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
// Where the object comes from, and the launch.
void note_fault_origins(RuleContext *ctx, Diagnostic *d, const KernelFault *fault);

typedef enum {
    OVERRUN_NONE,
    OVERRUN_OF_MEMORY_OBJECT,
    OVERRUN_OF_LOCAL_ARGUMENT,
    OVERRUN_OF_VARIABLE
} OverrunKind;

// Reports the fault if it is an overrun of this kind.
void report_overrun_seen(RuleContext *ctx, const KernelFault *fault, OverrunKind kind);
// Reports the fault if it is a read of unwritten bytes, in __local memory or else in a buffer.
void report_unwritten_seen(RuleContext *ctx, const KernelFault *fault, bool is_local);
