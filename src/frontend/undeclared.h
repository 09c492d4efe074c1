// Declarations for the names that a missing header would have declared. The compiler drops a whole statement
// for one such name, and keeps it on a second reading with these.
#pragma once

#include "frontend/compiler.h"

typedef enum {
    GUESS_VALUE = 1,
    GUESS_TEXT,
    GUESS_TYPE,
    GUESS_ATTRIBUTE,
    GUESS_ATTRIBUTE_WITH_ARGUMENTS
} Guess;

// Adds to `guesses`, which maps interned names to Guess. True where it learned of one that is worth a
// reading.
bool guess_undeclared(CXTranslationUnit tu, GTree *guesses);
const char *declare_guesses(Arena *arena, GTree *guesses);
