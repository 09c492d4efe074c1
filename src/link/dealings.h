// What some files do with the records and variables that hold handles. A file that only borrows one needs
// nothing from its other users, and gives them nothing.
#pragma once

#include "link/mentions.h"

typedef struct Dealings Dealings;

// Of the functions that the IrUnits define. The table must have read all others too.
Dealings *dealings_new(MentionTable *table, EffectTable *effect_table, const GPtrArray *units);
void dealings_free(Dealings *dealings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dealings, dealings_free)

// Either they only use its context or queue, or they have a helper fill a record of their own, as plug-ins
// do.
bool borrows_record(const Dealings *dealings, const IrType *record);
bool borrows_variable(const Dealings *dealings, const IrVar *var);
