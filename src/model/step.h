// What the model is fed: the steps of one path through the source, or of one run of a program.
#pragma once

#include "value/value.h"

// Where a step happens. Sites last as long as the model does. In a run only `span` and `place` are set.
typedef struct Site {
    Span span;
    uint64_t place; // equal whenever the same code is reached through the same calls
    const IrNode *node;
    const IrNode *statement; // the innermost one that holds `node` and stands directly in a block
    const IrFunction *function;
    const IrNode *loop;        // the innermost one that is under way, here or in a caller
    const struct Site *caller; // NULL in the path's first function
} Site;

typedef struct {
    Value value;
    // The expression as the author wrote it: at the call or, where a helper only passes it on, at the
    // helper's call. NULL in a run, and where the C++ bindings supply the argument.
    const IrNode *node;
    Span span; // the node's, or else the call's

    // What lies behind the argument, by its role's ApiShape. The count is what could be read: it may be less
    // than the call claims, and items may be unknown or unset. For SHAPE_HANDLES_OUT the feeder sets the
    // count, and the model makes the items.
    uint32_t item_count;
    Value *items;
    // One for SHAPE_STRING; one for each item of SHAPE_STRINGS, whose items are the pointers.
    const Text **texts;
} Argument;

enum { STATUS_NO_RETURN = INT32_MIN }; // the status of a live call that was under way when its trace ended

typedef struct {
    const ApiFunction *function;
    const Site *site;
    Argument arguments[API_MAX_PARAMS];
    Span spelled;          // of an argument's value or a launch, past any helpers; only in source
    bool through_bindings; // made by the C++ bindings: `site->node` is the method's call, or absent
    unsigned pointer_size; // see call_pointer_size
    bool is_live;          // from a run, where every integer is known
    // Known beforehand: in a run, what the driver answered; in source, 0, or -1 on a path that supposes
    // failure. A call that fails changes nothing.
    int status;
    const char *death;           // in a run, for a call that its process died in: "was killed by SIGSEGV"
    const struct Thread *thread; // may be NULL
    // In a run, for a write: the transfer since which that place has held these very bytes. Else NULL.
    const Site *same_bytes;
    bool were_read; // that transfer brought them to the host
    // Set by the model: the new object, the handle that a query gives, or a pointer to a mapped or SVM block.
    // A run has no blocks: its host pointers are integers, and it sets a returned pointer here beforehand.
    Value result;
} Call;

typedef struct {
    Value pointer;
    Number size;
    bool writes;
} HostAccess;

typedef enum {
    MISUSE_ARITHMETIC,  // `site->node` adds to the handle; `value` is the shifted result
    MISUSE_DEREFERENCE, // `*`, `[]` or `->`
    MISUSE_AS_DATA,     // given to `function`, such as memcpy or free
    MISUSE_CAST,        // `value` is cast to another handle type, the type of `site->node`
} MisuseKind;

typedef struct {
    MisuseKind kind;
    Value value;
    const IrNode *operand; // the handle's expression
    const char *function;
} HandleMisuse;

typedef enum {
    LOSS_OVERWRITTEN,
    LOSS_OUT_OF_SCOPE, // `site->node` is the block that ends, or the jump that leaves it
    LOSS_FREED,        // with the heap block that held it
    LOSS_LEFT_OUT,     // of the clean-up of the record that holds it
    LOSS_DISCARDED,    // never stored
} LossKind;

// The program's last copy of a handle is gone,  released or not. Never sent for one that escaped.
typedef struct {
    Object *object;
    LossKind kind;
    bool after_failure; // the path supposes that a call failed
} Loss;

// A run's process has died. The step's site is that of the call, or else of the last call.
typedef struct {
    const char *ending;          // "was killed by SIGSEGV"
    const ApiFunction *function; // that was under way; NULL for none
    bool was_waiting;            // for commands
} Crash;

typedef enum {
    STEP_CALL,
    STEP_HOST_ACCESS, // to a watched block
    STEP_HOST_END,    // a watched block is freed, reallocated or goes out of scope
    STEP_MISUSE,
    STEP_LOSS,
    STEP_CLOCK,        // the host reads the time; only in source
    STEP_EXIT,         // the program ends in good order; never sent for a library's entry point
    STEP_BREAK_OFF,    // a run ends in any other way
    STEP_CRASH,        // before STEP_BREAK_OFF
    STEP_HOST_WAIT,    // the program's only thread waits for something other than OpenCL; only in source
    STEP_SEARCH_END,   // a loop over platforms is left, because `failed` found no device; only in source
    STEP_NULL_ACCESS,  // through the null pointer that `failed`, a map, gave when it failed; only in source
    STEP_KERNEL_FAULT, // at the launch that it happened in, which may be many calls ago
} StepKind;

typedef struct {
    StepKind kind;
    const Site *site;
    bool is_aftermath; // of a supposed failure: it comes later, and not in the branch that handles it
    union {
        Call *call;
        HostAccess access;
        HostBlock *ended;
        HandleMisuse misuse;
        Loss loss;
        Crash crash;
        const Site *failed;
        const struct KernelFault *fault;
    };
} Step;

// The bytes of a pointer, a handle or a size_t in the program. By default, those of this machine.
static inline unsigned call_pointer_size(const Call *call)
{
    return call->pointer_size ? call->pointer_size : sizeof(void *);
}

// NULL where the function has no parameter in that role.
static inline const Argument *call_argument(const Call *call, ApiRole role)
{
    int index = api_param_index(call->function, role);
    return index < 0 ? NULL : &call->arguments[index];
}

static inline Value call_value(const Call *call, ApiRole role)
{
    const Argument *argument = call_argument(call, role);
    return argument ? argument->value : (Value){VALUE_UNKNOWN};
}

// The call's own where the function has no such parameter.
static inline Span argument_span(const Call *call, ApiRole role)
{
    const Argument *argument = call_argument(call, role);
    return argument ? argument->span : call->site->span;
}

static inline Number call_number(const Call *call, ApiRole role)
{
    return value_number(call_value(call, role));
}

// A bit-field or an enumerator; 0 where it is unknown.
static inline uint64_t value_bits(Value value)
{
    int64_t bits;
    return value_constant(value, &bits) ? bits : 0;
}

static inline uint64_t call_bits(const Call *call, ApiRole role)
{
    return value_bits(call_value(call, role));
}

static inline Value argument_item(const Argument *argument, uint32_t index)
{
    return argument && index < argument->item_count ? argument->items[index] : (Value){VALUE_UNKNOWN};
}
