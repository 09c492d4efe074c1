// Declarations for the names that a missing header would have declared. The compiler drops a whole statement
// for one such name, and keeps it on a second reading with these.
#pragma once

#include "frontend/translation.h"

typedef enum {
    GUESS_VALUE = 1,
    GUESS_TEXT,
    GUESS_TYPE,
    GUESS_ATTRIBUTE,
    GUESS_ATTRIBUTE_WITH_ARGUMENTS
} Guess;

typedef struct {
    GTree *kinds;       // interned name to Guess
    GHashTable *layers; // interned name to the first shared layer, from 1, that lacks it
} Guesses;

Guesses guesses_new(void);
void guesses_clear(Guesses *guesses);
// 0 for none.
Guess guess_of(const Guesses *guesses, const char *name);
// True where it learned of one that is worth a reading.
bool guess_undeclared(const Translation *translation, Guesses *guesses);
// Those that go before one shared layer, or with 0 before the file; NULL for none.
const char *declare_guesses(Arena *arena, const Guesses *guesses, unsigned layer);
bool looks_like_macro(const char *name);
