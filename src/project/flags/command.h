// One command of a compile database, in the words of whichever compiler it runs.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef LIST(const char *) Words;

typedef struct {
    Words flags; // as GCC or clang would spell them, up to NULL
    bool is_cxx; // whatever the file's name says
} Command;

// Appends the words of a command line or of a response file.
void command_split(Arena *arena, const char *line, Words *words);
// `words` begin with the compiler and its launchers, such as ccache. It runs in `folder`.
Command command_read(Arena *arena, Words words, const char *folder);
