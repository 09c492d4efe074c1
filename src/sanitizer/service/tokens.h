// Preprocessing tokens, each with the place where the user wrote it.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef enum { PP_END, PP_NAME, PP_NUMBER, PP_LITERAL, PP_MARK } PpKind;

typedef struct {
    const char *file; // interned; NULL for the program's own source
    uint32_t line, begin, end;
} Origin;

typedef struct PpToken {
    struct PpToken *next;
    PpKind kind;
    const char *text; // interned
    Origin origin;
    bool starts_line, follows_space;
    const struct Hidden *hidden; // the macros that it came out of
} PpToken;

// The list closes with a PP_END, which starts a line.
PpToken *pp_tokenize(Arena *arena, const char *file, const char *text);

static inline bool pp_is(const PpToken *token, const char *text)
{
    return strcmp(token->text, text) == 0;
}
