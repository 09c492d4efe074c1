// What the set-up of a life cycle leaves behind on all its paths. A later call often repeats the set-up's
// choices from values that we cannot tie to them, so it may rely only on what no choice changes.
#pragma once

#include "model/model.h"
#include "witness/evidence.h"

typedef struct SetUpSummary SetUpSummary;

SetUpSummary *set_up_summary_new(void);
void set_up_summary_free(SetUpSummary *summary);

// A place is known by the way to it from the record or a variable. `print` tells one content from another,
// and the object may be NULL.
void set_up_summary_learn(SetUpSummary *summary, uint64_t place, uint64_t print, const Object *object);
// The path made such an object, and we lost track of where it went.
void set_up_summary_lose(SetUpSummary *summary, HandleKind kind);
// `is_whole` where no step returned early, as one that fails does. Returns whether the path differs from the
// first in what it left.
bool set_up_summary_end_path(SetUpSummary *summary, const Route *route, bool is_whole);
// From now on the summary answers. False where no path got through.
bool set_up_summary_complete(SetUpSummary *summary);
bool set_up_summary_is_complete(const SetUpSummary *summary);

// The way that the path which made most objects took at the fork; `otherwise` where it did not come there.
uint32_t set_up_way(const SetUpSummary *summary, uint64_t fork, uint32_t otherwise);
// Whether each path left this in the place, or else no object. `identity` is what its kernels or
// programs have in common, or NULL.
bool set_up_agrees(const SetUpSummary *summary, uint64_t place, uint64_t print, const void **identity);
