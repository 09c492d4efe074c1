// A quick look at a file's text, with no preprocessor: what it includes, and what it has to do with OpenCL.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    bool is_quoted;
} Include;

typedef struct {
    LIST(Include) includes;      // whether or not an #if leaves them out
    LIST(const char *) tested;   // the macros that its #if directives ask for
    LIST(uint32_t) calls;        // the offset of each call of OpenCL, in order
    LIST(const char *) wrappers; // its functions and macros that set whichever argument they are told to
    LIST(const char *) setters; // those of them that certainly do: their index is none of their own variables
    bool mentions_opencl;       // its functions, handles, classes or headers
    bool calls_opencl;          // its functions or classes
    bool holds_kernel;          // in a string or a macro's argument
    bool is_kernel;             // whatever its name says
    bool says_kernel;           // anywhere, in any sense
    bool reads_files, has_main, looks_like_cxx;
} Scan;

// `text` ends with a zero.
Scan scan_text(Arena *arena, const char *text);
