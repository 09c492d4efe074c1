// The walk that makes a Usage: once through a kernel and the functions it calls, both ways at each branch.
#pragma once

#include "kernel/body/usage.h"

enum { MAX_LANES = 4, MAX_CALL_DEPTH = 8 };

// What is known of a value.
typedef struct {
    Number number;  // an integer, or a pointer's offset into its region
    Region *region; // of a pointer or an image
    bool varies;    // between work-items, or between the passes of a counted loop
    bool has_truth;
    const Guard *truth;  // of a comparison's result
    const Number *lanes; // MAX_LANES of them, of a vector of integers; may be NULL
    Region *holder;      // of a pointer that was loaded from a region, with its `field` there
    const IrField *field;
} Fact;

typedef struct {
    const IrFunction *function;
    Fact *vars;
    bool *is_lost; // for each variable: its address was taken
    Fact result;
    bool has_result;
    int loops; // that are under way
} Frame;

typedef struct {
    Arena *arena;
    const Compilation *compilation;
    Usage *usage;
    Number work_item[VARIABLE_PARAM][3];
    Frame *frame;
    const Guard *guard; // under which the code at hand runs
    int depth;
    int64_t steps_left;
} Walker;

static inline Fact fact_unknown(bool varies)
{
    return (Fact){number_unknown(), .varies = varies};
}

// walk_expression.c
Fact walk_value(Walker *walker, const IrNode *node);
const Guard *walk_condition(Walker *walker, const IrNode *node);
void walk_store(Walker *walker, const IrVar *var, Fact fact);
// Anything may happen to the variables that the node mentions.
Fact walk_unknown(Walker *walker, const IrNode *node);

// walk_statement.c: gives the guard under which the next statement is reached from this one.
const Guard *walk_statement(Walker *walker, const IrNode *node);
// Walks each part under its side of `condition`, and joins the variables. Either part may be NULL.
const Guard *walk_branches(Walker *walker, const Guard *condition, const IrNode *parts[2], Fact *result);

// walk_call.c
Fact walk_call(Walker *walker, const IrNode *call);
Fact walk_function(Walker *walker, const IrFunction *function, const Fact *arguments);

// usage.c
Number walker_symbol(Walker *walker, Variable variable);
// `access` has what it does, its size, and its span in the unit.
void walker_access(Walker *walker, Fact pointer, Access access);
// The pointer goes where we cannot follow it.
void fact_escape(Fact fact);
Fact fact_join(Fact a, Fact b, bool varies);
// NULL unless the variable's value is tracked.
Fact *walker_variable(const Walker *walker, const IrVar *var);
