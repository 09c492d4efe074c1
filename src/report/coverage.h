// What a run read, and what it could not check.
#pragma once

#include "base/arena.h"
#include "base/span.h"

typedef struct {
    Span span;
    const char *reason; // with what the user can do about it
} Gap;

typedef LIST(Gap) Gaps;

typedef struct {
    Arena arena;
    unsigned files;           // given to the parser
    unsigned files_unrelated; // passed over, having nothing to do with OpenCL
    unsigned arg_sites;
    unsigned unread_calls;
    Gaps files_failed;     // one for each of `files` that may have OpenCL, and could not be read to its end
    Gaps unread;           // one for each stretch of the `unread_calls`
    Gaps files_incomplete; // one for each of `files` that gave only a part
    Gaps unmatched;        // one for each of `arg_sites` that has no kernel
    Gaps cut_short;        // one for each entry point whose evaluation ran into a bound
    Gaps unsanitized;      // one for each kernel and reason why the sanitizer did not check all of it

    unsigned kernels;       // that a host launches, or that the input files define
    Gaps kernels_unchecked; // one for each of `kernels` whose body was not checked in full
} Coverage;
