// One launch of a twin, while it is prepared.
#pragma once

#include "sanitizer/runtime/runtime.h"

// One pointer argument.
typedef struct {
    Memory *root;
    const void *block; // tells arguments that share memory
    uint64_t origin;
    RegionArgument region;
    cl_mem flags;
} Binding;

typedef struct {
    const Enqueue *call;
    Kernel *kernel;
    Device *device;
    const PlanKernel *planned;
    const PlanObject *params;
    cl_kernel twin;
    Pending *pending;
    Binding *bindings;
    LaunchArgument layout;
    uint64_t cells, local_bytes;
    cl_mem svm_list;
    cl_event *waits; // ours, and after them the program's
    cl_uint wait_count;
    const char *limit; // what is not checked in this launch
} Launch;

// shadows.c. What does not fit on the device is left out, and named in `limit`.
void attach_flags(Launch *launch);
void attach_cells(Launch *launch);
