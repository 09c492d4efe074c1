// A library's functions, grouped by the state that they share: a record that holds handles, or the static
// variables that do.
#pragma once

#include "link/mentions.h"
#include "link/parts.h"

// In the order in which a user calls them.
typedef enum {
    STAGE_CONSTRUCT, // makes the record itself
    STAGE_SET_UP,
    STAGE_USE,
    STAGE_CLEAN_UP,
    STAGE_DESTROY, // ends the record itself
} Stage;

typedef struct Family Family;

typedef struct {
    Routine *routine; // complete
    const Family *family;
    Stage stage;
    bool is_callable;  // on the family's record, where others only reach into one
    bool is_outermost; // no other operation calls it
} Operation;

struct Family {
    const IrType *record; // NULL for static variables
    bool is_base;         // of another family's record
    bool has_constructor;
    LIST(Operation) operations;
    GHashTable *mentioners; // for family_mentioners()
};

typedef LIST(Family *) Families;

Families families_find(Arena *arena, MentionTable *table, const Part *part);
void families_clear(Families *families);
// The operations that mention the variable in this one way, callees included. Never NULL.
const GPtrArray *family_mentioners(const Family *family, const StateVar *var, MentionKind kind);
