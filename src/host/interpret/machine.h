// The state of one path. The evaluator is an interpreter whose values may be symbols: it runs the IR from an
// entry point to the end, and then starts afresh for the next path, so no state is ever copied.
//
// Where it cannot tell which way a branch goes, it does one of two things. If the branch has to do with
// OpenCL it takes one way, and leaves the other to a later path. Otherwise it runs both ways *weakly*: a
// store then keeps only what the old and the new value have in common.
#pragma once

#include "base/hash.h"
#include "host/explore/explorer.h"
#include "host/explore/fields.h"
#include "host/explore/reach.h"
#include "host/memory/layout.h"
#include "link/effects.h"
#include "rules/checker.h"

enum { STEPS_FOR_A_PATH = 200000 };

typedef struct Closure Closure; // closure.h
typedef struct Status Status;   // status.h

// What all paths share.
typedef struct {
    Linker *linker;
    Survey *survey;
    Slots *slots;
    Reach *reach;
    Explorer *explorer;
    GHashTable *builtins; // name to BuiltinRow
    KernelLibrary *kernels;
    bool has_no_arguments; // `main` is run as by its bare name
} World;

typedef enum {
    FLOW_NEXT,
    FLOW_BREAK,
    FLOW_CONTINUE,
    FLOW_RETURN,
    FLOW_GOTO,
    FLOW_EXIT, // the program exits or throws
    FLOW_STOP, // we follow the path no further
} Flow;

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
    Value result; // for a record, where it is to be made
    bool has_result;
    bool may_have_returned; // under a weak branch

    bool forks; // the code that is running has to do with OpenCL
    const IrNode *statement, *loop;
} Frame;

// A store to an integer or a pointer, which tells a loop what changes from pass to pass.
typedef struct {
    HostBlock *block;
    int64_t offset;
    Value before;
    uint32_t previous; // 1 + the index of the last change to the same cell; 0 for none
} Change;

typedef struct {
    World *world;
    Checker *checker; // NULL while slots are only being learned
    Model *model;
    const IrFunction *entry;
    Arena arena;
    NumberPool *numbers;

    Frame *frame;
    Flow flow;
    const IrNode *jump;     // the statement that set `flow`
    const IrNode *entering; // the label or case that control is on its way to
    int64_t steps_left;
    bool was_cut_short;
    bool has_failed; // the call that this path supposes to fail has been made

    uint32_t serial;                          // of the next block
    uint32_t weak_before;                     // stores to blocks with a smaller serial are weak
    uint32_t doubts;                          // counts the branches that could have gone either way
    bool may_have_broken, may_have_continued; // in the innermost loop, under a weak branch
    uint32_t loop_depth;
    uint32_t widened_since; // the serial at which the outermost widened pass began; 0 outside one
    LIST(Change) changes;

    GHashTable *rows;       // IrFunction to BuiltinRow, as far as it has been looked up
    GHashTable *statics;    // IrVar, link or IR_STRING to HostBlock
    LIST(HostBlock *) live; // automatic variables and temporaries, oldest first
    LIST(HostBlock *) globals;
    LIST(const Closure *) closures;
    LIST(Value) lent; // callbacks, and their data, that code which we do not follow has been given
    bool unseen_code_ran, skipped_code_ran;
    bool model_has_changed;  // since unseen code last ran
    uint32_t sweep;          // numbers the walks over reachable memory
    const Text *opened_path; // of the last file that was opened

    GHashTable *ranges; // Sum to Range: what the path's choices imply
    GHashTable *opaque; // results of operations that Number cannot express
    LIST(Object *) made;
    uint32_t made_before_exit; // 1 + their count at the last way out that was planned; 0 before the first
    LIST(Object *) unheld;     // to be looked at when their statement ends
    LIST(Object *) exposed;    // stored where unseen code could find them
    Status *statuses;
    Object *defaults[HANDLE_KIND_COUNT]; // those of the C++ bindings
} Machine;

// Follows one path from `entry`, and returns the steps to charge for it.
int64_t run_path(World *world, Checker *checker, const IrFunction *entry);

static inline bool is_running(const Machine *m)
{
    return m->flow == FLOW_NEXT;
}

static inline bool has_ended(const Machine *m)
{
    return m->flow >= FLOW_EXIT;
}

// Late in a long path, the steps that are left go to code that has not been seen yet.
static inline bool is_late(const Machine *m)
{
    return m->steps_left < STEPS_FOR_A_PATH / 2;
}

// After code that may not have run: where it exits, the path is the one on which it did not.
static inline void survive_exit(Machine *m)
{
    if (m->flow == FLOW_EXIT)
        m->flow = FLOW_NEXT;
}

// The Trait flags of code. The node may be NULL.
static inline uint32_t flags_of(const Machine *m, const IrNode *node)
{
    return node_traits(m->world->survey, node).flags;
}

static inline uint32_t function_flags(const Machine *m, const IrFunction *function)
{
    return function_traits(m->world->survey, function).flags;
}

// Charges one step. False where the path has ended, or control is leaving.
static inline bool take_step(Machine *m)
{
    if (--m->steps_left < 0) {
        m->was_cut_short = true;
        m->flow = FLOW_STOP;
    }
    return is_running(m);
}

uint64_t place_of(const Machine *m, const IrNode *node);
Site *site_at(Machine *m, const IrNode *node);
// Hands the step to the model, unless the path has ended.
void emit(Machine *m, const Step *step);

static inline Number fresh_number(Machine *m)
{
    return number_symbol(m->numbers, (Atom){.freedom = FREEDOM_GUESS, .interval = ANY_INTEGER});
}

static inline Value fresh_integer(Machine *m)
{
    return value_of_number(fresh_number(m));
}

static inline Value unknown_value(void)
{
    return (Value){VALUE_UNKNOWN};
}
