// What the driver says about a built kernel, and whether --args fits it.
#pragma once

#include "cldiag/matmul/launch/spec.h"
#include "cldiag/session.h"

enum { NAME_TEXT = 256 };

typedef enum { KIND_UNKNOWN, KIND_WHOLE, KIND_FLOATING, KIND_IMAGE, KIND_SAMPLER, KIND_OTHER } TypeKind;

// What a parameter is, or points to.
typedef struct {
    TypeKind kind;
    size_t size; // of one number; 0 for any other kind
    int width;   // the numbers in a vector, or 1
    bool is_unsigned;
} NumberType;

typedef struct {
    char name[NAME_TEXT], type[NAME_TEXT]; // the type is as in "real*", with any typedef unresolved
    NumberType number;
    cl_kernel_arg_address_qualifier space;
    bool is_const;
} Parameter;

// Plain data, filled in by the worker.
typedef struct {
    char name[NAME_TEXT];
    cl_uint count;
    bool has_parameters; // a binary may know only their number
    Parameter parameters[MAX_ARGUMENTS];
    size_t required_group[3]; // zeros without reqd_work_group_size
    cl_ulong local_bytes;     // what the kernel declares itself
} KernelSignature;

void signature_read(const Session *session, cl_kernel kernel, KernelSignature *signature);
bool signature_has_local_arrays(const KernelSignature *signature);
bool signature_may_have_local_arrays(const KernelSignature *signature, const char *source);
// "kernel void matmul(global const float *A, ...)".
const char *signature_text(Arena *arena, const KernelSignature *signature);
// NULL, or why these arguments cannot be passed.
const char *signature_mismatch(Arena *arena, const KernelSignature *signature, const Dispatch *dispatch,
                               Types types);

// "global const float *A".
const char *parameter_text(Arena *arena, const Parameter *parameter);
bool parameter_is_floating(const Parameter *parameter);
bool parameter_is_buffer(const Parameter *parameter);
// ELEMENT_COUNT where the type is not one of a matrix, or is not known.
Element parameter_element(const Parameter *parameter);
