// What can be said of code without running it. The evaluator spends its paths on code that has to do with
// OpenCL, and passes over the rest in one go.
#pragma once

#include "link/linker.h"
#include "link/recognize.h"

typedef enum {
    // These hold for a function's callers too.
    TRAIT_OPENCL = 1 << 0,        // calls OpenCL, or holds a handle
    TRAIT_MAKES_KERNELS = 1 << 1, // or programs
    TRAIT_HAS_POINTERS = 1 << 2,  // assigns or returns a pointer or a string
    TRAIT_SETS_GLOBALS = 1 << 3,
    TRAITS_OF_CALLERS = (1 << 4) - 1,

    TRAIT_BUILDS_TEXT = 1 << 4, // stores, appends or returns a string literal
    TRAIT_RETURNS = 1 << 5,     // or holds a goto
    TRAIT_BREAKS = 1 << 6,      // or continues, out of the node
    TRAIT_HAS_LABEL = 1 << 7,   // or a case
    TRAIT_GOES_TO = 1 << 8,

    // How the node ends.
    TRAIT_ENDS_IN_JUMP = 1 << 9,
    TRAIT_ENDS_IN_ERROR = 1 << 10, // returns NULL or a negative constant
    TRAIT_ENDS_PROGRAM = 1 << 11,  // or throws
} Trait;

typedef struct {
    uint32_t flags;
    uint32_t size; // in nodes, with those of callees, up to a bound
} Traits;

typedef struct Survey Survey;

Survey *survey_new(const Project *project, const Linker *linker);
void survey_free(Survey *survey);

// The node may be NULL.
Traits node_traits(Survey *survey, const IrNode *node);
// Of every definition that a call may reach.
Traits function_traits(Survey *survey, const IrFunction *function);
// Whether any other function calls this definition by name.
bool is_called(const Survey *survey, const IrFunction *function);
// Whether a global or static variable may ever differ from its initializer.
bool may_change(const Survey *survey, const IrVar *var);
// Whether it is a flag or a counter that only functions which have to do with OpenCL set.
bool is_opencl_state(const Survey *survey, const IrVar *var);
