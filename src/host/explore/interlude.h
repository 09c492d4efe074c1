// Between two steps of a life cycle, a library's user may call its other functions, and set its public
// fields. What those may change is forgotten, so that no finding rests on a call that we left out.
#pragma once

#include "host/memory/cells.h"
#include "link/life_cycle.h"

// Before the step at hand. Before the last, the summary of the set-up learns what is left, or has its say.
void pass_interlude(Machine *m);
// Cycles with the same key can share the summary of their set-up.
uint64_t set_up_key(const LifeCycle *cycle);
// For a static variable that the path names for the first time, and that has its initial value.
void pass_interlude_for(Machine *m, HostBlock *variable);
// Whether the cell is a field of the record that the path has relied on, or that only code which we follow
// sets.
bool is_own_setting(const Machine *m, const HostBlock *block, const Cell *cell);
