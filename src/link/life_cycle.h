// The orders in which a library's users may call its functions. Each cycle is about its last call: those
// before it make what that one uses.
#pragma once

#include "link/families.h"

enum { LONGEST_CYCLE = 8 };

typedef struct {
    const MentionTable *table;
    const Family *family;
    const Operation *steps[LONGEST_CYCLE];
    uint32_t count;
    const Operation *culprit; // a step that makes nothing for the last, and may do it harm; or NULL
    bool ends_record;         // after the last step, nothing can release what the record still holds
    bool is_fallback;         // for the cycle before it, should that one's set-up be too much to follow
    GHashTable *between;      // StateVar to the answer of mentions_between()
} LifeCycle;

typedef struct {
    LifeCycle *items;
    uint32_t count, capacity;
    Arena arena;
    MentionTable *table;
    Families families;
    GHashTable *roles;   // Routine to a GSList of its operations, one in each of its families
    GHashTable *planned; // a set of Routine
} LifeCycles;

// With no cycle yet.
LifeCycles *life_cycles_new(const Linker *linker, EffectTable *effect_table, const Part *part);
void life_cycles_free(LifeCycles *cycles);
// Appends the cycles that end in the function, or in one that it calls.
void life_cycles_plan(LifeCycles *cycles, const IrFunction *entry);

// What the functions that a user may call between the steps do with the variable, as MentionKind flags.
uint32_t mentions_between(const LifeCycle *cycle, const StateVar *var);

// Whether this set-up has all the steps of the other, in their order.
bool set_up_includes(const LifeCycle *cycle, const LifeCycle *other);

static inline const Operation *last_step(const LifeCycle *cycle)
{
    return cycle->steps[cycle->count - 1];
}
