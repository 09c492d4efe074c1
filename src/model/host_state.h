// What the model knows of a host block that it watches.
#pragma once

#include "model/model.h"

typedef struct HostState {
    LIST(Object *) buffers; // those that it stands behind, under CL_MEM_USE_HOST_PTR
    Object *object;         // the one that a BLOCK_MAPPED shows, or a BLOCK_SVM is; may be NULL
    uint64_t map_flags;     // of a BLOCK_MAPPED; 0 where unknown
    const Site *unmapped;   // where it last was
    bool is_written;        // since it was mapped
} HostState;

// Whether two accesses certainly share a byte.
bool host_accesses_meet(const HostAccess *a, const HostAccess *b);
