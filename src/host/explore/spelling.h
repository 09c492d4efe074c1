// Where the user's code spells each kernel argument and launch. That is not always at the OpenCL call: a
// helper that only passes on what it is given leaves the spelling to its callers.
#pragma once

#include "link/effects.h"

typedef enum { SPELLS_ARGUMENTS, SPELLS_LAUNCH, SPELLING_KINDS } SpellingKind;

// A call of OpenCL, of the bindings or of a helper.
typedef struct {
    Span span; // of the call, or of its value where one use of a macro may make several calls
    SpellingKind kind;
    const IrFunction *function;  // that holds the call
    LIST(const IrNode *) values; // the arguments that it sets; for a launch, the call itself
    bool is_open;                // the values come as a list, so only running the call tells their number
    bool passes_on;              // what the callers of `function` give it
    bool is_left_to_callers;     // it passes that on, and there are such callers
} Spelling;

typedef struct Spellings Spellings;

Spellings *spellings_new(const Project *project, const Linker *linker, EffectTable *effect_table);
void spellings_free(Spellings *spellings);

// NULL where the call spells nothing of that kind.
const Spelling *spelling_at(const Spellings *spellings, const IrNode *call, SpellingKind kind);
bool spells_any(const Spellings *spellings, const IrNode *node);
// Appends each Spelling. A call in a header or a template has one for each copy.
void spellings_list(const Spellings *spellings, GPtrArray *list);
