// Tries the causes in order, and leaves out those that are mere symptoms of one already found.
#include "cldiag/matmul/diagnose/cause_rules.h"

// What is left to say where nothing better is known.
static Cause symptom(const Facts *facts)
{
    const Evidence *evidence = facts->evidence;
    if (evidence->hung)
        return (Cause){"hang",
                       "The kernel hangs: a loop never ends, or a barrier is not reached by every work-item.",
                       "Look for a loop that tests with != or counts an unsigned number down, and for a "
                       "barrier under a condition."};
    if (evidence->crashed)
        return (Cause){"crash",
                       "The kernel crashes, most often from an access far outside a buffer or an array.",
                       "Check each index at the smallest failing shape."};
    if (evidence->varies)
        return (Cause){
            "varies", "The result varies from run to run, which means a race or uninitialized memory.",
            "Check the barriers around local memory, and that one work-item alone writes each element of C."};
    return (Cause){"unknown", "The evidence does not point to one cause.",
                   "Step through the smallest failing shape."};
}

enum {
    REFUSED = 1 << 0,
    SYNC = 1 << 1,  // after which results mean little
    CHAOS = 1 << 2, // undefined behaviour, which can look like anything
    LAYOUT = 1 << 3,
    SIZE = 1 << 4,
    TERMS = 1 << 5,
    MIXED = 1 << 6,
    BOUNDS = 1 << 7,
    ORDER = 1 << 8, // the kernel is right, for matrices that are stored another way
    FACTORS = 1 << 9,
    OTHER = 1 << 10,
    ANY = ~0,
};

static const struct {
    Cause (*find)(const Facts *facts);
    int is, hidden_by;
} rules[] = {
    {cause_other_layout, ORDER, 0},
    {cause_refused, REFUSED, 0},
    {cause_no_local_size, CHAOS, REFUSED},
    {cause_only_on_device, OTHER, CHAOS},
    {cause_divergence, CHAOS, CHAOS},
    {cause_array_overrun, CHAOS, CHAOS},
    {cause_local_race, SYNC, CHAOS},
    {cause_wrong_factors, FACTORS, SYNC | CHAOS},
    {cause_needs_zeros, OTHER, SYNC | CHAOS | FACTORS},
    {cause_narrow_index, SIZE, SYNC | CHAOS},
    {cause_wrong_index, LAYOUT, SYNC | CHAOS | SIZE},
    {cause_parameter, LAYOUT, REFUSED | SYNC | CHAOS | SIZE | LAYOUT | FACTORS},
    {cause_wrong_terms, TERMS, SYNC | CHAOS | SIZE | LAYOUT},
    {cause_mixed_dimensions, MIXED, REFUSED | SYNC | CHAOS | LAYOUT},
    {cause_value_dependent, TERMS, SYNC | CHAOS},
    {cause_size_limit, SIZE, ANY},
    {cause_out_of_bounds, BOUNDS, CHAOS | SIZE | LAYOUT | MIXED},
    {cause_misaligned, OTHER, 0},
    {cause_padded_pitch, LAYOUT, SYNC | CHAOS},
    {cause_changes_inputs, OTHER, CHAOS | SIZE},
    {cause_global_race, OTHER, SYNC | CHAOS | SIZE | LAYOUT | MIXED | BOUNDS},
    {cause_unwritten, OTHER, FACTORS | SYNC | CHAOS | SIZE | LAYOUT | MIXED},
    {cause_uninitialized, OTHER, SYNC | CHAOS | SIZE | LAYOUT | MIXED | BOUNDS},
    {symptom, OTHER, ANY},
};

Causes causes_find(const Facts *facts)
{
    Causes causes = {0};
    int found = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rules) && !(found & ORDER); i++) {
        Cause cause = found & rules[i].hidden_by ? NOT_THIS : rules[i].find(facts);
        if (cause.id) {
            LIST_PUSH(facts->arena, &causes, cause);
            found |= rules[i].is;
        }
    }
    return causes;
}
