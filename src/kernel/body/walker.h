// The walk that makes a Usage: once through a kernel and the functions it calls, both ways at each branch.
#pragma once

#include "kernel/body/concrete_launch.h"

enum { MAX_LANES = 4, MAX_CALL_DEPTH = 8 };

// What is known of a value.
typedef struct {
    Number number;       // an integer, or a pointer's offset into its region
    Region *region;      // of a pointer or an image
    Origin origin;       // of what is unknown in it
    bool has_id;         // a work-item's position went into it other than as the address of data
    Number source;       // where `number` is unknown: as in Variable
    const IrVar *unset;  // it comes from this variable, in which nothing has been stored
    const Number *lanes; // MAX_LANES of them, of a vector of integers; may be NULL
    Region *holder;      // of a pointer that was loaded from a region, with its `field` there
    const IrField *field;
} Fact;

// How a statement ends, as conditions that take it to have been reached.
typedef struct {
    Number goes_on, continues, breaks;
    bool returns;
    Fact result; // where it returns
} Flow;

// The variables at the jumps to one place, joined; NULL before the first.
typedef struct {
    Fact *vars;
} Jumps;

typedef struct {
    const IrFunction *function;
    Fact *vars;
    bool *is_lost; // for each variable: its address was taken
    Jumps *breaks, *continues;
    bool is_sure_so_far; // some of its body depends on macros that we do not know, but none that was walked
    int loops;           // that are under way
} Frame;

typedef struct {
    Arena *arena;
    const Compilation *compilation;
    NumberPool *numbers;
    const ConcreteLaunch *concrete; // NULL for any launch
    const Region *params;           // with a concrete launch: what any launch does with them
    Usage *usage;
    Number work_item[VARIABLE_PARAM][3];
    Frame *frame;
    const Guard *guard; // under which the code at hand runs
    ProgramPoint at;    // its span is not kept up to date
    uint32_t local_phase, global_phase, atomics;
    int depth, loop_depth;
    bool is_dry_run; // to learn what a loop does; nothing is recorded
    int64_t steps_left;
} Walker;

// fact.c

static inline Fact fact_unknown(Origin origin, Number source)
{
    return (Fact){number_unknown(), .origin = origin, .source = source};
}

static inline Fact fact_lost(void)
{
    return fact_unknown(ORIGIN_LOST, number_of(0));
}

static inline Number fact_source(Fact fact)
{
    return number_is_unknown(fact.number) ? fact.source : fact.number;
}

Number sources_merge(Number a, Number b);
// A value that is computed from two others.
Fact fact_derive(Number number, Fact a, Fact b);
// A pointer keeps its region.
Fact fact_forget(Fact fact);
// The pointer goes where we cannot follow it.
void fact_escape(Fact fact);
// `condition ? yes : no`; the condition may be unknown.
Fact fact_choose(Fact condition, Fact yes, Fact no);
// Whether it is other than 0, as a formula that is never unknown.
Number fact_truth(Walker *walker, Fact fact);
// A condition that we cannot decide.
Number walker_unknown_condition(Walker *walker, bool varies);
// The value as a variable of the type would hold it.
Fact fact_convert(Fact fact, const IrType *type);
// For a binary operator up to OP_GE, on integers of the type.
Number integer_apply(Walker *walker, IrOp op, Number a, Number b, const IrType *type);

// walk_expression.c
Fact walk_value(Walker *walker, const IrNode *node);
// Its number is the truth of the node.
Fact walk_condition(Walker *walker, const IrNode *node);
// What memory holds there, with no access recorded.
Fact walker_load(const Walker *walker, Fact address, const IrType *type);
void walk_store(Walker *walker, const IrVar *var, Fact fact);
// Anything may happen to the variables that the node mentions.
Fact walk_unknown(Walker *walker, const IrNode *node);

// walk_statement.c

static inline Flow flow_when(Number goes_on)
{
    return (Flow){goes_on};
}

Flow walk_statement(Walker *walker, const IrNode *node);
// Walks each part under its side of the test, and joins the variables. Either part may be NULL. With
// `result`, they are expressions.
Flow walk_branches(Walker *walker, Fact test, Span span, const IrNode *const parts[2], Fact *result);
// Goes on from the jumps, and from the statement before if that may have ended.
void walker_land(Walker *walker, Jumps *jumps, Number goes_on);
Fact *walker_copy_variables(const Walker *walker);
// Forgets the variables that the code may change.
void walker_forget_changed(Walker *walker, const IrNode *code);

// walk_loop.c
Flow walk_loop(Walker *walker, const IrNode *node);

// walk_call.c
Fact walk_call(Walker *walker, const IrNode *call);
Fact walk_function(Walker *walker, const IrFunction *function, const Fact *arguments);

// walk_builtin.c
Fact walk_builtin(Walker *walker, const IrNode *node, const Fact *arguments);

// usage.c
Number walker_symbol(Walker *walker, Variable variable, Interval interval);
// Adds a guard, unless the condition is constant.
void walker_assume(Walker *walker, Number condition, Span span);
// The node follows a pointer, which may have been loaded from a region.
void walker_follow(const Walker *walker, Fact pointer, const IrNode *node);
// The caller fills in the kind of access, its size and its node.
void walker_access(Walker *walker, Fact pointer, Access access);
// The caller fills in the kind of call, and its node.
void walker_group_call(Walker *walker, GroupCall group_call);
// Code that we do not see may hold a barrier.
void walker_end_phase(Walker *walker);
// Code that we do not have may guard all that follows in this function.
void walker_lose_track(Walker *walker, Span span);
// The node computes with the value.
void walker_use(Walker *walker, Fact fact, const IrNode *node);
// The variable is declared with the value, before any conversion.
void walker_narrow(Walker *walker, const IrVar *var, const IrNode *declaration, Number value);
// The memory of a variable that is an array or a struct, or is not private.
Region *walker_region(Walker *walker, const IrVar *var, Span declaration);
// Its fact is then its address.
bool walker_is_in_memory(const IrVar *var);
// NULL unless the variable's value is tracked.
Fact *walker_variable(const Walker *walker, const IrVar *var);
