// The lines of the Python script that made a call, in a process that has CPython 3.9 or later.
#pragma once

#include "layer/layer.h"

enum { SCRIPT_MAX_FRAMES = 12 };

typedef struct {
    const char *file, *function; // they last while the call does
    int line;
} ScriptFrame;

// Innermost first.
typedef struct {
    unsigned count;
    ScriptFrame frames[SCRIPT_MAX_FRAMES];
} Script;

// Neither function may be called under the log's lock.
void python_find_frames(Word caller, Script *script);
// The source that PyOpenCL is replacing with a binary from its cache, to be freed; or NULL.
char *python_cached_source(Word caller);
