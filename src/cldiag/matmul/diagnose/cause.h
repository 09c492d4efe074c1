// From the condition and the evidence to the likely causes, each with its cure.
#pragma once

#include "cldiag/matmul/diagnose/condition.h"
#include "cldiag/matmul/diagnose/observation.h"

typedef struct {
    const char *id; // stable, for scripts
    const char *text, *cure;
} Cause;

typedef LIST(Cause) Causes;

typedef struct {
    Arena *arena;
    const KernelSpec *spec;
    const KernelSignature *signature;
    const Form *form; // of the failing shapes
    const Condition *condition;
    const Evidence *evidence;
} Facts;

// The likeliest comes first. There is always one, if only "unknown".
Causes causes_find(const Facts *facts);
