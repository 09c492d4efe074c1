// What the paths reached, and so what the run must admit to not having checked.
#pragma once

#include "host/explore/spelling.h"

typedef struct Reach Reach;

// Calls and entry points are known by their span, so that a header which many units include counts once.
typedef struct {
    Span span; // first, to serve as a key
    bool is_cut_short;
} Reached;

typedef LIST(Reached) ReachedList;

Reach *reach_new(void);
void reach_free(Reach *reach);

// In no order.
ReachedList reach_list(const Reach *reach, Arena *arena);
void reach_add(Reach *reach, Reached reached);

void reach_call(Reach *reach, const IrNode *call);
void reach_cut_short(Reach *reach, const IrFunction *entry);

// Whether the function itself has a call to OpenCL or to a helper that sets arguments or launches, or a use
// of a handle, that no path has reached.
bool has_unreached_calls(const Reach *reach, const Spellings *spellings, const IrFunction *function);
// Takes over which of those `earlier` has reached, and gives a hash of them.
uint64_t reach_inherit(Reach *reach, const Reach *earlier, const IrFunction *function);
// Adds those that were cut short. `functions` are those that have to do with OpenCL, each once.
void reach_describe(const Reach *reach, const GPtrArray *functions, Coverage *coverage);
