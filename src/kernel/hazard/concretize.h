// Makes a launch concrete, by choosing ordinary values for all that is unknown in it.
#pragma once

#include "kernel/body/concrete_launch.h"

typedef enum {
    VALUES_LARGE, // and unrelated, so that no two indexes meet by chance, and no bound is reached
    VALUES_ROUND, // and equal, so that everything divides
    VALUES_LEAST,
    VALUES_COUNT,
} Values;

typedef struct {
    int64_t size[3];
} Shape;

enum { MAX_SHAPES = 12 };

// The local sizes to try, the likeliest first. False where the launch or the kernel says which it is.
bool choose_shapes(const Signature *signature, const Launch *launch, Shape shapes[MAX_SHAPES],
                   uint32_t *count);
// False where that gives no legal launch. Equal launches have equal bytes.
bool concretize(ConcreteLaunch *concrete, const Signature *signature, const Launch *launch, Shape shape,
                Values values);
// Whether a launch of this kernel may well have one group, for all that we know of its global size.
bool may_be_one_group(const Usage *usage, const Launch *launch);
// One bit for each integer parameter that the kernel does nothing with but test for 0.
uint64_t flag_parameters(const Signature *signature);
