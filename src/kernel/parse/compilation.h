// One source under one set of options, parsed, with what is in doubt about the result.
#pragma once

#include "kernel/parse/doubt.h"
#include "kernel/parse/options.h"
#include "kernel/parse/signature.h"
#include "symbolic/number.h"

typedef struct {
    const Listing *listing;
    bool is_given_whole; // we have all of its text and its options, if not all of its headers
    bool is_cxx;         // C++ for OpenCL
    Outline outline;
    Doubts doubts;
    const IrUnit *unit;  // NULL where the parser died
    NumberPool *numbers; // for the formulas of its kernels
} Compilation;

// A fragment is one file or string of a program whose other parts we do not have.
Compilation *compilation_new(Arena *arena, const Finder *finder, const Anchors *anchors,
                             const Listing *listing, const BuildOptions *options, bool is_fragment);
void compilation_clear(Compilation *compilation);

// Of the code at a span of `unit`.
Doubt compilation_doubt(const Compilation *compilation, Span span);
bool compilation_in_doubtful_branch(const Compilation *compilation, Span span);

// NULL where it cannot be trusted. `kernel` is one of the unit's.
const Signature *signature_read(Arena *arena, const Compilation *compilation, const IrFunction *kernel);

bool compilation_has_error_in_head(const Compilation *compilation, const IrFunction *kernel);

// The first error that every OpenCL compiler gives, or NULL.
const IrError *compilation_certain_error(const Compilation *compilation);
// Whether an error may come from a macro, a header or another file that we were not given.
bool compilation_lacks_something(const Compilation *compilation);
// Of a fragment: a slip within a function that nothing outside the fragment would explain, or NULL.
const IrError *compilation_own_error(const Compilation *compilation);
// Whether no build of the program has a kernel of this interned name.
bool compilation_lacks_kernel(const Compilation *compilation, const char *name);

// The name that a message such as "unknown type name 'real'" quotes, interned; NULL for another message.
const char *error_subject(const IrError *error, const char *opening);
// The type or the identifier that the compiler does not know; NULL for another error.
const char *missing_name(const IrError *error);
// As a macro's name is.
bool is_in_capitals(const char *name);
