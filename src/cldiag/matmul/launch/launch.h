// How a kernel is launched: the flags as the user wrote them, and their values for one shape.
#pragma once

#include "cldiag/matmul/launch/form.h"

enum { MAX_ARGUMENTS = 64, LAUNCH_TEXT = 2048, MAX_LAUNCHES = 1 << 20 };

// Plain data, so that it can be handed to the worker. A flag that was not given is empty.
typedef struct {
    char args[LAUNCH_TEXT], global[LAUNCH_TEXT], local[LAUNCH_TEXT], loop[LAUNCH_TEXT];
} LaunchFlags;

typedef enum {
    ARGUMENT_MATRIX,
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER,
    ARGUMENT_LOCAL,
    ARGUMENT_VALUE,
    ARGUMENT_BOXED, // a value in a buffer
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    Matrix matrix;
    // For a matrix, the element at which its buffer starts; for an image, the elements in a pixel; for local
    // memory, bytes.
    int64_t value;
    bool is_factor; // alpha or beta, whose value counts in FACTOR_STEPS
    bool is_constant, uses_counter;
    unsigned params; // a bit for each Param in it
    int start, end;  // its text in --args
} Argument;

typedef struct {
    int count; // 0 where the flag was not given
    size_t size[3];
} NdRange;

typedef struct {
    Argument arguments[MAX_ARGUMENTS];
    int argument_count;
    NdRange global, local;
    int64_t launch_count;
    unsigned dims_used, dims_in_local; // a bit for each Dim that appears in any flag, and in --local
    unsigned params;                   // a bit for each Param in any flag
} Dispatch;

// Evaluates the flags for launch number `index`. Gives NULL, or a new message that names the flag at fault.
char *launch_resolve(const LaunchFlags *launch, Shape shape, const Form *form, int64_t index,
                     Dispatch *dispatch);
// NULL, or a new message on a mistake that no shape could make good.
char *launch_mistake(const LaunchFlags *launch);
// What flags with no such mistake come to on a usual shape.
Dispatch launch_example(const LaunchFlags *launch);

size_t range_items(NdRange range);
