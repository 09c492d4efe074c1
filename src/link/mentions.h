// What each function does with the state that outlasts a call, as far as its text shows.
#pragma once

#include "link/effects.h"

typedef enum {
    MENTION_READ = 1 << 0, // in none of the ways below
    MENTION_TEST = 1 << 1,
    MENTION_LAUNCH = 1 << 2,
    MENTION_SET = 1 << 3,
    MENTION_CLEAR = 1 << 4, // sets it to zero, or empties it
    MENTION_RETAIN = 1 << 5,
    MENTION_RELEASE = 1 << 6,
    MENTION_HAND_OUT = 1 << 7, // returns it, or stores it somewhere else
    MENTION_ANY = 1 << 8,      // only for questions
} MentionKind;

typedef struct Routine Routine;
typedef struct StateVar StateVar;

typedef struct {
    Routine *routine;
    StateVar *var;
    uint32_t kinds; // of MentionKind
} Mention;

typedef LIST(Mention) Mentions;

// A field, of whichever object, or a static variable.
struct StateVar {
    uint64_t key;        // first, to serve as one
    const IrType *owner; // NULL for a variable
    const IrType *type;
    const char *file;  // that declares it; NULL for a variable that any file may declare
    HandleKind handle; // that it is, or is an array or a container of
    Mentions mentions;
};

// A function. The copies of one from a header are one routine.
struct Routine {
    uint64_t key; // first, to serve as one
    const IrFunction *function;
    Mentions mentions;
    LIST(Routine *) callees, callers;
    LIST(const char *) own_virtuals; // the topmost link of each virtual method that it calls on `this`
    uint32_t actions;                // a bit for the ApiAction of each call that it makes itself
    bool is_named_clean_up;

    // With its callees, once routine_complete() has been asked.
    GHashTable *reached;   // a set of Routine
    GHashTable *all_kinds; // StateVar to its MentionKind flags
    Mentions all_mentions;
    uint32_t all_actions;
};

// A context or a queue tells little, unless its references are at stake.
static inline bool needs_maker(HandleKind handle, uint32_t kinds)
{
    return handle > HANDLE_QUEUE || (handle && kinds & MENTION_RELEASE);
}

typedef struct MentionTable MentionTable;

MentionTable *mention_table_new(const Linker *linker, EffectTable *effect_table);
void mention_table_free(MentionTable *table);

// Reads the definition, and all that it calls, if that is not done yet.
Routine *routine_of(MentionTable *table, const IrFunction *function);
void routine_complete(MentionTable *table, Routine *routine);
// These two are for a complete routine, and count its callees. The variable may be NULL.
uint32_t routine_mentions(const Routine *routine, const StateVar *var);
bool routine_reaches(const Routine *routine, const Routine *other);

// NULL where no routine mentions it.
const StateVar *state_of_field(const MentionTable *table, const IrField *field);
const StateVar *state_of_variable(const MentionTable *table, const IrVar *var);
