// What can be said of code without running it. The evaluator spends its paths on code that has to do with
// OpenCL, and passes over the rest in one go.
#pragma once

#include "link/linker.h"
#include "link/recognize.h"

typedef enum {
    // These hold for a function's callers too.
    EFFECT_OPENCL = 1 << 0,        // calls OpenCL, or holds a handle
    EFFECT_MAKES_KERNELS = 1 << 1, // or programs
    EFFECT_HAS_POINTERS = 1 << 2,  // assigns or returns a pointer or a string
    EFFECT_SETS_GLOBALS = 1 << 3,
    EFFECT_IS_NOVEL = 1 << 4, // of all in the first configuration; later, of OpenCL code that differs from it
    EFFECTS_OF_CALLERS = (1 << 5) - 1,

    EFFECT_BUILDS_TEXT = 1 << 5, // stores, appends or returns a string literal
    EFFECT_RETURNS = 1 << 6,     // or holds a goto
    EFFECT_BREAKS = 1 << 7,      // or continues, out of the node
    EFFECT_HAS_LABEL = 1 << 8,   // or a case
    EFFECT_GOES_TO = 1 << 9,

    // How the node ends.
    EFFECT_ENDS_IN_JUMP = 1 << 10,
    EFFECT_ENDS_IN_ERROR = 1 << 11, // returns NULL or a negative constant
    EFFECT_ENDS_PROGRAM = 1 << 12,  // or throws
} Effect;

typedef struct {
    uint32_t flags;
    uint32_t size; // in nodes, with those of callees, up to a bound
} Effects;

typedef struct EffectTable EffectTable;

EffectTable *effect_table_new(const Project *project, const Linker *linker);
void effect_table_free(EffectTable *effect_table);

// The node may be NULL.
Effects node_effects(EffectTable *effect_table, const IrNode *node);
// Of every definition that a call may reach.
Effects function_effects(EffectTable *effect_table, const IrFunction *function);
// Whether any other function calls this definition by name.
bool is_called(const EffectTable *effect_table, const IrFunction *function);
// Whether a global or static variable may ever differ from its initializer.
bool may_change(const EffectTable *effect_table, const IrVar *var);
// Whether it is a flag or a counter that only functions which have to do with OpenCL set.
bool is_opencl_state(const EffectTable *effect_table, const IrVar *var);
