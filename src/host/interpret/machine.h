// The state of one path. The evaluator is an interpreter whose values may be symbols: it runs the IR from an
// entry point to the end, and then starts afresh for the next path, so no state is ever copied.
//
// Where it cannot tell which way a branch goes, it does one of two things. If the branch has to do with
// OpenCL it takes one way, and leaves the other to a later path. Otherwise it runs both ways *weakly*: a
// store then joins the old and the new value.
#pragma once

#include "base/hash.h"
#include "host/explore/explorer.h"
#include "host/explore/fields.h"
#include "host/explore/reach.h"
#include "host/explore/set_up.h"
#include "host/explore/sites.h"
#include "host/interpret/state.h"
#include "host/memory/layout.h"
#include "link/kernel_stores.h"
#include "link/life_cycle.h"
#include "symbolic/operators.h"

enum { STEPS_FOR_A_PATH = 200000 };

// What all paths share.
typedef struct {
    Linker *linker;
    EffectTable *effect_table;
    FieldSummaries *fields;
    KernelStores *kernel_stores;
    Reach *reach;
    const Spellings *spellings;
    SiteSet *sites;
    Evidence *evidence;
    Explorer *explorer;
    Observer observer;    // zeros in the first pass, which only collects kernels
    GHashTable *builtins; // name to BuiltinRow
    GHashTable *rows;     // IrFunction to BuiltinRow, as far as it has been asked
    GHashTable *clocks;   // IrFunction to whether it reads the time, likewise
    KernelLibrary *kernels;
    const LifeCycle *cycle; // that leads up to the entry point; may be NULL
    SetUpSummary *set_up;   // of that cycle
    bool has_no_arguments;  // `main` is run as by its bare name
} World;

// A copy whose paths no rule sees, and that leave no trace in the explorer or the reach.
World unwatched_world(const World *world);
void unwatched_world_free(World *unwatched);

// An argument of a call that is under way.
typedef struct {
    Value value;
    const IrNode *node; // as first written: see Argument.node
} Passed;

typedef struct Frame {
    const IrFunction *function;
    struct Frame *caller;
    const Site *site; // of the call
    uint64_t place;
    uint32_t depth;
    uint32_t first_serial; // blocks from this one on were made during the call

    HostBlock **vars;
    const Closure *closure; // of a lambda; may be NULL
    const Passed *passed;
    uint32_t passed_count;
    uint32_t arguments_set; // of kernels, on behalf of the caller
    Value result;           // for a record, where it is to be made
    bool has_result;
    bool may_have_returned; // under a weak branch

    bool forks; // the code that is running has to do with OpenCL
    const IrNode *statement, *loop;
} Frame;

typedef struct {
    World *world;
    const IrFunction *entry;
    Model *model;
    Arena arena;
    Frame *frame;

    Control control;
    Budget budget;
    Symbols symbols;
    Weakness weak;
    Loops loops;
    Blocks memory;
    Unseen unseen;
    Handles handles;
    Calls calls;
    Threads threads;
    Library library;
    Life life;
} Machine;

// Follows one path from `entry`, and returns the steps that it took.
int64_t run_path(World *world, const IrFunction *entry);

// Whether the call that this path supposes to fail has been made.
static inline bool has_failed(const Machine *m)
{
    return m->calls.failed_place != 0;
}

static inline bool is_running(const Machine *m)
{
    return m->control.flow == FLOW_NEXT;
}

static inline bool has_ended(const Machine *m)
{
    return m->control.flow >= FLOW_EXIT;
}

// Late in a long path, the steps that are left go to code that has not been seen yet.
static inline bool is_late(const Machine *m)
{
    return m->budget.steps_left < STEPS_FOR_A_PATH / 2;
}

// The Effect flags of code. The node may be NULL.
static inline uint32_t flags_of(const Machine *m, const IrNode *node)
{
    return node_effects(m->world->effect_table, node).flags;
}

static inline uint32_t function_flags(const Machine *m, const IrFunction *function)
{
    return function_effects(m->world->effect_table, function).flags;
}

// Charges one step. False where the path has ended, or control is leaving.
static inline bool take_step(Machine *m)
{
    if (--m->budget.steps_left < 0) {
        m->budget.was_cut_short = true;
        m->control.flow = FLOW_STOP;
    }
    return is_running(m);
}

uint64_t place_of(const Machine *m, const IrNode *node);
Site *site_at(Machine *m, const IrNode *node);
// Hands the step to the model, unless the path has ended.
void emit(Machine *m, Step step);

static inline Value unknown_value(void)
{
    return (Value){VALUE_UNKNOWN};
}
