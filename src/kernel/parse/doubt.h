// Which macros, types and #if branches of a program depend on what we cannot know: an option of unknown
// value, a missing header, a gap in the source, or the device.
#pragma once

#include "kernel/parse/outline.h"

typedef enum {
    DOUBT_NONE,
    DOUBT_MEANING, // it may stand for another value or type
    DOUBT_SHAPE,   // it may stand for more or fewer parameters, or other statements
} Doubt;

typedef struct {
    GHashTable *names;   // interned name to Doubt
    GHashTable *defined; // the interned macros that the options give
    bool is_open;        // any other macro may be defined too
} Doubts;

void doubts_init(Doubts *doubts);
void doubts_clear(Doubts *doubts);
// The options define the macro, or say that it is not defined.
void doubts_define(Doubts *doubts, const char *name);
// The macro's value is one that we made up.
void doubts_suspect(Doubts *doubts, const char *name);

// Follows the doubts through the program, and sets the flags of its tokens.
void doubts_find(Doubts *doubts, Outline *outline);

Doubt doubt_of_name(const Doubts *doubts, const char *name);
// The greatest among the tokens. An #if that is in doubt, and a compiler's error, are DOUBT_SHAPE.
Doubt doubt_of_tokens(const Doubts *doubts, const Token *begin, const Token *end);
// The macro of the innermost "#ifdef" or "#if defined" around the token that is in doubt; else NULL.
const char *doubt_enabling_macro(const Doubts *doubts, const Token *token);

// An #if, an #elif or an #else, and their like.
bool opens_branch(const Token *directive);
// Whether the directive tests only that the macro is defined, and not its value.
bool asks_if_defined(const Token *directive, const Token *macro);
