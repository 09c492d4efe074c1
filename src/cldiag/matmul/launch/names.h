// What the names and types in a kernel's signature say about how it is meant to be called.
#pragma once

#include "cldiag/matmul/launch/signature.h"

enum { LAYOUT_COUNT = ALL_MATRICES + 1 };

typedef struct {
    Arena *arena;
    const KernelSpec *spec; // as the user gave it
    const KernelSignature *signature;
    int matrices[MATRIX_COUNT]; // the index of each one's parameter, or -1
    bool uses_third_dimension;  // of the launch, somewhere in its source
    bool says_batch;
} Names;

// Values of Form.by_columns.
typedef struct {
    unsigned items[LAYOUT_COUNT]; // every layout, the likeliest first
    int accepted;                 // how many of them the flags or the names announce
} Layouts;

typedef enum { UNIT_VECTOR, UNIT_BYTE, UNIT_COUNT } Unit;

Names names_read(Arena *arena, const KernelSpec *spec, const KernelSignature *signature);
// NULL, or why this is no kernel for C = alpha A B + beta C.
const char *names_refusal(const Names *names);
Types names_types(const Names *names);
Layouts names_layouts(const Names *names);

// A value for --args. The sizes get the letters of `order` in turn, or with NULL what their names mean. An
// image has `pixel` elements in each pixel. Gives NULL where that does not cover every parameter.
const char *names_arguments(const Names *names, const char *order, int pixel);
// Such a value, with each matrix's parameter of this kind counted in another unit than elements.
const char *names_rescale(const Names *names, const char *args, Param kind, Unit unit, Types types);
// The first parameter whose name means nothing, or NULL.
const Parameter *names_unknown(const Names *names);
// "alpha = 1, ldb = N" for the parameters that these flags never vary, or NULL.
const char *names_held(const Names *names, const LaunchFlags *launch);
