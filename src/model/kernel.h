// Kernel objects, their arguments, and what a launch does with each.
#pragma once

#include "kernel/body/launch.h"
#include "model/program.h"
#include "model/thread.h"

enum { KERNEL_MAX_ARGS = 1024 }; // an index beyond this is not tracked

// What the host passes. The first three may be a kernel's value.
typedef enum {
    ARG_ANY,
    ARG_INTEGER,
    ARG_FLOAT,
    ARG_NO_VALUE,
    ARG_MEMORY,
    ARG_BUFFER,
    ARG_IMAGE,
    ARG_SAMPLER
} ArgShape;

typedef struct {
    // The last call that certainly set it, and still holds as far as we can see. NULL where there is none.
    const Site *site;
    // What the argument's pointer held: a handle or an integer. From clSetKernelArgSVMPointer, the pointer.
    Value value;
    Number size;
    ArgShape shape;
    Span index_span, size_span, value_span;
    const IrNode *kernel_node, *size_node, *value_node, *value_origin; // may be NULL
    const Thread *setter;                                              // may be NULL
    PastCall displaced; // another thread's call that had set it, and that no launch has followed yet
    bool is_used;       // since it was set: by a launch, a clone or a query
} KernelArg;

typedef struct Kernel {
    const char *name;           // NULL where unknown
    const Signature *signature; // NULL where unknown
    Object *program;            // NULL where unknown
    LIST(KernelArg) args;       // by index, up to the highest that was set
    // Arguments may have been set where we could not see: an argument with no `site` may be anything.
    bool has_unseen_args;
    bool was_launched;        // a clone counts as launched
    uint32_t most_dimensions; // of its launches so far
    const Binding *binding;   // NULL for a foreign kernel of unknown identity
    const Binding *fitting;   // likewise; those of its candidates that the arguments fit best
    PastCall last_set, last_launch;
    PastCall rival_set; // the last by another thread than that of `last_set`
    bool is_per_thread; // each thread of an OpenMP team has made one
} Kernel;

// What a launch does with the memory behind one argument.
typedef struct {
    bool may_read, may_write; // both are true where the kernel is unknown
    // Where the kernel's body does so, on some path. The file is NULL where it is not known to.
    Span read, write;
    Span read_first;  // a read, or an update such as `+=`, of what nothing in the kernel can have written yet
    bool skips_start; // it writes, but its first work-item does so at an offset or not at all
} ArgUse;

// Fills in a new kernel object, as program_init() does. `call` is any of the three that make kernels.
void kernel_init(Object *kernel, KernelLibrary *library, const Call *call, const void *identity);
// For a foreign kernel of unknown identity, and for one that other paths build differently.
void kernel_identify(Object *kernel, const Binding *binding);
// For a kernel of clCreateKernelsInProgram, whose name only the driver knows.
void kernel_set_name(Object *kernel, const char *name);
// After a call of ACTION_SET_ARG, and of ACTION_LAUNCH.
void kernel_set_arg(Object *kernel, const Call *call);
void kernel_launch(Object *kernel, const Call *call);
// A clone takes the arguments, and the answer to a query may depend on them.
void kernel_use_args(Object *kernel);
// Code that we cannot see may have set any argument.
void kernel_forget_args(Object *kernel);

ArgUse kernel_arg_use(const Object *kernel, uint32_t index);

// What a call of clCreateKernel or clCreateKernelsInProgram will bind its kernels to.
const Binding *kernel_binding(KernelLibrary *library, const Call *call);

// NULL where unknown. Accepts NULL.
static inline const Recipe *kernel_recipe(const Kernel *kernel)
{
    return kernel && kernel->program ? kernel->program->program->recipe : NULL;
}

// NULL unless the argument is certainly set.
static inline const KernelArg *kernel_arg(const Kernel *kernel, uint64_t index)
{
    return index < kernel->args.count && kernel->args.items[index].site ? &kernel->args.items[index] : NULL;
}

// The sizes of a call of ACTION_LAUNCH, and the integer arguments of its kernel, which may be NULL.
Launch launch_of(const Call *call, const Kernel *kernel);
