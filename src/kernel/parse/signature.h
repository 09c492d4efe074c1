// What a kernel asks of the host. There is a Signature only where the list of parameters can be trusted.
#pragma once

#include "ir/ir.h"

typedef enum {
    PARAM_UNKNOWN, // its type depends on something that we cannot know
    PARAM_VALUE,
    PARAM_BUFFER, // a __global or __constant pointer
    PARAM_LOCAL,
    PARAM_IMAGE,
    PARAM_SAMPLER,
    PARAM_OPAQUE, // a pipe or a device queue
} ParamKind;

typedef struct {
    const char *name;
    ParamKind kind;
    const IrType *type; // as we parsed it
    // The type of the value, or of what a pointer points to. NULL where another build may have another.
    const IrType *data;
    Span span; // where the user wrote it: in a kernel file, or inside a host string
} Param;

typedef struct Signature {
    const char *name; // NULL for a merge of kernels with different names
    Span span;        // as for Param
    uint32_t param_count;
    const Param *params;
    uint32_t required_group_size[3]; // zeros where it asks for none
    const struct Usage *usage;       // NULL where the body is unknown
    const IrFunction *function;
    const struct Listing *listing; // places the spans in `function` and in types: see listing_origin()
    uint32_t optional_count;       // of a merge: the last parameters, which only some of the kernels have
    bool is_switched;              // there is an #if among its parameters
} Signature;

// Whether the same arguments suit both.
bool signatures_are_alike(const Signature *a, const Signature *b);
// What holds of each parameter in all of them that have it.
const Signature *signature_merge(Arena *arena, const Signature *const *all, uint32_t count);
// Whether every parameter's type is known.
bool signature_is_complete(const Signature *signature);
