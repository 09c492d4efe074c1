// Finds the definition behind a name. A tree may hold many programs that share names, so the answer
// depends on who asks: the nearest definition wins, and never one that belongs to another `main`.
#pragma once

#include "project/project.h"

typedef struct Linker Linker;

Linker *linker_new(const Project *project);
void linker_free(Linker *linker);

// The unit is a part of `home` alone: paths that begin in it see the definitions that those from there do.
void linker_set_home(Linker *linker, const IrUnit *unit, const IrUnit *home);

// `from` is the unit that names it, and `entry` the one where the path began. NULL where there is no
// definition, or no telling which is meant.
const IrFunction *linker_function(const Linker *linker, const IrFunction *function, const IrUnit *from,
                                  const IrUnit *entry);
const IrVar *linker_variable(const Linker *linker, const IrVar *var, const IrUnit *from, const IrUnit *entry);

// Every definition that a call to `function` might reach, in any program, overrides included.
GPtrArray *linker_candidates(const Linker *linker, const IrFunction *function);

// The definitions of the constructors of this very class, which may be an instance of a template.
GPtrArray *linker_constructors(const Linker *linker, const IrType *class, const IrUnit *from);

// Appends each unit to which one of those answers may lead from `unit`, and NULL for each name that has
// definitions and leads to none. With a NULL `entry`, the path may have begun anywhere.
void linker_add_uses(const Linker *linker, const IrUnit *unit, const IrUnit *entry, GPtrArray *uses);

bool linker_has_main(const Linker *linker, const IrUnit *unit);
