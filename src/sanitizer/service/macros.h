// Defines and expands macros.
#pragma once

#include "sanitizer/service/tokens.h"

typedef struct {
    Arena *arena;
    GHashTable *by_name;
    uint32_t tokens_made, depth;
    const char *error; // the first one
    Origin error_origin;
} Macros;

void macros_fail(Macros *macros, const PpToken *at, const char *message);

// `line` is what follows #define, up to a PP_END.
void macros_define(Macros *macros, PpToken *line);
// Replaces a macro's use at the head of the list by its body. False where there is none.
bool macros_expand_first(Macros *macros, PpToken **list);
// Gives a new list, up to a PP_END.
PpToken *macros_expand_all(Macros *macros, const PpToken *list);

// A copy of the tokens from `begin` to before `end`, closed by a PP_END.
PpToken *pp_copy_range(Macros *macros, const PpToken *begin, const PpToken *end);
// The tokens up to a PP_END, with a space wherever there was any.
const char *pp_spell(Arena *arena, const PpToken *list);
