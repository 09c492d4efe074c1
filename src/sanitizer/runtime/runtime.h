// What the parts of the run-time share.
#pragma once

#include "sanitizer/plan.h"
#include "sanitizer/runtime/sanitizer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

extern const cl_icd_dispatch *below;
extern SanitizerHost host;

// It guards all state but the making of twins. No call that waits is made under it, since the driver's
// threads run the program's callbacks, which may need it.
void sanitizer_lock(void);
void sanitizer_unlock(void);
// Zeroed. The program could not go on unchecked without leaving shadows stale, so a failure ends it.
void *allocate(size_t size) __attribute__((returns_nonnull));

// What the program has done, after which a wait may never end, or memory may change unseen.
extern atomic_bool has_user_events, has_unseen_commands, has_unseen_arguments;

// objects.c: the start of each object that is followed.
typedef struct Tracked {
    const void *handle;
    unsigned references; // the program's
    void (*destroy)(struct Tracked *object);
} Tracked;

typedef enum { TRACKED_PROGRAM, TRACKED_KERNEL, TRACKED_MEMORY, TRACKED_KINDS } TrackedKind;

void track(TrackedKind kind, Tracked *object);
void *find_tracked(TrackedKind kind, const void *handle);
void retain_tracked(TrackedKind kind, const void *handle);
void release_tracked(TrackedKind kind, const void *handle);

// devices.c: one device in one context, with the buffers that the checks use there.
typedef struct Workspace {
    struct Workspace *next;
    cl_mem memory;
    size_t size;
    unsigned users;
    cl_command_queue queue; // of its last user, if that runs its commands in order
    cl_mem mirror;          // for a report: host memory that the device copies to directly, or NULL
    DeviceReport *copy;     // where that is mapped
} Workspace;

typedef struct Device {
    struct Device *next;
    unsigned references;
    cl_context context;
    cl_device_id id;
    cl_command_queue queue; // ours
    cl_device_type type;
    cl_uint units, address_bits;
    cl_ulong local_memory, largest_buffer, memory;
    unsigned checks; // those that it is able to make
    char name[1024]; // with the driver's version
    Workspace *reports, *shadows;
} Device;

// NULL where the driver refuses.
Device *device_acquire(cl_context context, cl_device_id id);
void device_release(Device *device);
// `queue` is NULL unless it runs its commands in order. NULL where the device has no room.
Workspace *workspace_take(Device *device, Workspace **list, size_t size, cl_command_queue queue,
                          bool is_zeroed);
// Gives a report its mirror, which can be used once `*mapped` has ended. False where the host has no room.
bool workspace_mirror(const Device *device, Workspace *workspace, cl_event *mapped);
void workspace_discard(const Device *device, Workspace **list, Workspace *workspace);

// programs.c
// Each is built by itself, on first need: libraries have many kernels that a run never launches, and the
// driver's refusal of one then leaves the others checked.
typedef struct {
    cl_kernel handle;
    char *refusal;
} TwinKernel;

typedef struct Twin {
    struct Twin *next;
    Device *device;
    Plan *plan;
    char *refusal;       // NULL while there is hope
    TwinKernel *kernels; // one for each of the plan's
} Twin;

typedef struct Told {
    struct Told *next;
    char text[];
} Told;

// A source under the options that it was built with.
typedef struct {
    unsigned references;
    uint64_t number;
    CallMark mark;
    cl_context context;
    char *source, *options, *folder;
    pthread_mutex_t lock; // for the twins
    Twin *twins;
    bool has_other_options; // for some of its devices
    bool is_source_told;
    Told *told; // the coverage of its kernels
} Build;

// With a reference; NULL for a program that was not built from source.
Build *build_of(cl_program handle);
void build_release(Build *build);
// Gives the reason why the kernel has no twin on this device, or NULL with the twin and the kernel's index in
// its plan. Call it unlocked.
const char *twin_for(Build *build, cl_device_id device, const char *name, Twin **twin, uint32_t *index);
void wrap_programs(cl_icd_dispatch *table);

// kernels.c
typedef struct {
    bool is_set, is_svm;
    size_t size;
    void *value; // NULL for local memory
} Argument;

typedef struct {
    Tracked tracked;
    char *name;
    Build *build;
    cl_uint argument_count;
    Argument *arguments;
    Argument svm_pointers, system_svm; // from clSetKernelExecInfo
    Told *told;                        // where it has no build
} Kernel;

// The handle or the SVM address; NULL for a value of another size.
void *argument_pointer(const Argument *argument);
void wrap_kernels(cl_icd_dispatch *table);

// memory.c
typedef struct {
    size_t begin, end;
} Range;

// A buffer, an image or an SVM block.
typedef struct Memory {
    Tracked tracked;
    struct Memory *next_svm;
    cl_context context;
    CallMark made;
    size_t size;
    cl_mem parent; // of a sub-buffer
    size_t origin;
    bool is_buffer;

    // Until all of it is known to be written.
    bool may_be_unwritten;
    Range *written; // by the host, and not yet among the flags
    size_t written_count;
    cl_mem flags;
    cl_event flags_ready;
} Memory;

extern Memory *svm_blocks;
extern uint64_t flag_bytes;

Memory *svm_block_at(const void *address);
// A sub-buffer's parent, or NULL if that is gone; else the memory itself.
Memory *memory_root(Memory *memory);
void memory_all_written(Memory *memory);
// Brings the flags up to date, once `flags_ready` has ended. False where they do not fit on the device.
bool memory_prepare_flags(Memory *root, const Device *device);
void wrap_memory(cl_icd_dispatch *table);

// launch.c
typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *offset, *global, *local;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    bool is_task;
} Enqueue;

cl_int enqueue_kernel(const Enqueue *call);
void wrap_launches(cl_icd_dispatch *table);

// guard_zones.c
// False, with nothing done, where the launch cannot have them.
bool launch_with_guard_zones(const Enqueue *call, Kernel *kernel, cl_int *status);

// reports.c
// A launch whose report has not been read.
typedef struct Pending {
    struct Pending *next;
    Build *build;
    Twin *twin;
    const PlanKernel *kernel;
    CallMark mark;
    cl_uint dimensions;
    size_t offset[3], global[3];
    uint32_t svm_count;
    Workspace *report, *shadow;
    cl_event ended, read;
    CallMark made[]; // for each argument, and then each SVM block
} Pending;

void pending_add(Pending *pending);
// For one that was not launched, or whose report cannot be read.
void pending_abandon(Pending *pending);
// Keeps the number of launches in flight within bounds. Call it unlocked.
void pending_throttle(void);
void tell_coverage(Told **told, KernelCoverage coverage);
void told_free(Told *told);
