// One function for each cause. Each gives NOT_THIS unless the evidence for its cause is there.
#pragma once

#include "cldiag/matmul/diagnose/cause.h"

#define NOT_THIS ((Cause){0})
#define SAY(...) arena_printf(facts->arena, __VA_ARGS__)

// cause_execution.c
Cause cause_refused(const Facts *facts);
Cause cause_only_on_device(const Facts *facts);
Cause cause_no_local_size(const Facts *facts);
Cause cause_divergence(const Facts *facts);
Cause cause_array_overrun(const Facts *facts);
Cause cause_local_race(const Facts *facts);
Cause cause_misaligned(const Facts *facts);
Cause cause_out_of_bounds(const Facts *facts);
Cause cause_changes_inputs(const Facts *facts);
Cause cause_global_race(const Facts *facts);
Cause cause_uninitialized(const Facts *facts);

// cause_arithmetic.c
Cause cause_needs_zeros(const Facts *facts);

Cause cause_narrow_index(const Facts *facts);
Cause cause_wrong_terms(const Facts *facts);
Cause cause_mixed_dimensions(const Facts *facts);
Cause cause_size_limit(const Facts *facts);
Cause cause_unwritten(const Facts *facts);
Cause cause_value_dependent(const Facts *facts);

// cause_layout.c
Cause cause_other_layout(const Facts *facts);
Cause cause_padded_pitch(const Facts *facts);
Cause cause_wrong_index(const Facts *facts);
Cause cause_wrong_factors(const Facts *facts);
Cause cause_parameter(const Facts *facts);

// The condition's atom of this kind, unless the condition leaves failures unexplained.
static inline const Atom *sure_atom(const Facts *facts, AtomKind kind)
{
    return facts->condition->complete ? condition_find(facts->condition, kind) : NULL;
}
