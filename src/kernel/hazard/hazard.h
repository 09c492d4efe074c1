// Mistakes inside a kernel, each with the work-items that show it.
#pragma once

#include "kernel/body/launch.h"
#include "kernel/library.h"

typedef enum {
    HAZARD_DIVERGENCE, // `first` reaches a barrier, and `second` does not
    HAZARD_RACE,       // `second` is the later in the code
    HAZARD_OVERRUN,
    HAZARD_MISALIGNED,
    HAZARD_UNSET,
    HAZARD_CUT,         // an id does not fit the variable that takes it
    HAZARD_SLIP,        // wrong in any launch
    HAZARD_LOOSE_BYTES, // a __local argument of bytes is cast to a type that needs more alignment
    HAZARD_UNFILLED, // the group is too small for its __local memory; it only rules out a size that we chose
} HazardKind;

// One work-item at one place.
typedef struct {
    ProgramPoint at;
    const IrNode *node;
    bool reads, writes;
    AccessKind kind;
    int64_t item[3]; // its global ids, less the global offset
    int64_t offset, size;
} Party;

typedef struct {
    HazardKind kind;
    Party first, second;
    const Signature *signature;
    const char *name; // of the memory, the variable or the function; of a slip, what is wrong
    Span cause;       // the declaration, or the test at which the work-items part
    const IrVar *var; // NULL for a parameter's memory
    IrAddressSpace space;
    uint64_t size, element_size, alignment;
    uint32_t phase;
    bool is_of_data;         // data decides which work-items they are
    bool is_shared;          // the host passes this buffer for several parameters
    bool is_across_groups;   // of a race
    bool is_group_too_large; // of an overrun: the index is made of local ids alone
    Party weak_barrier;      // between the two of a race, with the wrong fence; its node is NULL for none

    int64_t local[3];
    bool is_local_chosen; // nobody gave the local size; the hazard is there at each that suits the kernel
    bool is_exact;        // the offsets do not depend on values that we chose
} Hazard;

typedef LIST(Hazard) Hazards;

// Those that the launch has, whatever ordinary values stand for what is unknown in it. The signature has a
// usage, and is the library's.
Hazards kernel_hazards(KernelLibrary *library, Arena *arena, const Signature *signature,
                       const Launch *launch);

// Nothing is known of it, but for the sizes that are other than 0.
Launch launch_without_host(const uint64_t local[3], const uint64_t global[3]);
