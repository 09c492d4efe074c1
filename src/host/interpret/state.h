// The parts of a Machine. Each comment names the code that owns the part; the rest only read it.
#pragma once

#include "model/model.h"
#include "model/thread.h"
#include "symbolic/path_condition.h"

typedef struct Closure Closure; // closure.h
typedef struct Status Status;   // status.h

typedef enum {
    FLOW_NEXT,
    FLOW_BREAK,
    FLOW_CONTINUE,
    FLOW_RETURN,
    FLOW_GOTO,
    FLOW_EXIT, // the program exits or throws
    FLOW_STOP, // we follow the path no further
} Flow;

// statement.c
typedef struct {
    Flow flow;
    const IrNode *jump;     // the statement that set `flow`
    const IrNode *entering; // the label or case that control is on its way to
    const IrNode *handler;  // of the innermost `try`, where that has to do with OpenCL
    bool is_thrown;         // FLOW_EXIT is on its way there
} Control;

typedef struct {
    int64_t steps_left;
    int64_t steps_before; // of a life cycle's earlier calls
    bool was_cut_short;
} Budget;

// symbols.c and branch.c
typedef struct {
    NumberPool *numbers;
    PathCondition *path;
    GHashTable *opaque; // results of operations that a Number cannot express
    uint32_t doubts;    // counts the branches that could have gone either way
    uint32_t forks;     // and those of them at which the path chose a way
} Symbols;

// weak.c: code that may or may not be running.
typedef struct {
    uint32_t before; // stores to blocks with a smaller serial are weak; 0 in code that surely runs
    Number guard;    // the code runs where this holds; may be unknown
    Freedom freedom; // of the conditions that lead to the code
} Weakness;

// A store to an integer or a pointer, which tells a loop what changes from pass to pass.
typedef struct {
    HostBlock *block;
    int64_t offset;
    Value before;
    uint32_t previous; // 1 + the index of the last change to the same cell; 0 for none
} Change;

// loop.c
typedef struct {
    uint32_t depth;
    uint32_t widened_since; // the serial at which the outermost widened pass began; 0 outside one
    bool is_widening;       // in a widened pass, where a last pass has `widened_since` alone
    LIST(Change) changes;
    // In the innermost loop: under a weak branch, or on the other way of a fork.
    bool may_have_broken, may_have_continued, could_have_broken;
} Loops;

// memory/
typedef struct {
    uint32_t serial;        // of the next block
    uint32_t sweep;         // numbers the walks over reachable memory
    GHashTable *statics;    // IrVar, link or IR_STRING to HostBlock
    LIST(HostBlock *) live; // automatic variables and temporaries, oldest first
    LIST(HostBlock *) globals;
    LIST(const Closure *) closures;
} Blocks;

enum { MOST_LENT = 32 }; // unseen code is taken to use only the latest callbacks and buffers

// escape.c and unfollowed.c: code that we do not follow.
typedef struct {
    LIST(Value) lent;        // callbacks, and their data, that it has been given
    LIST(Value) reached;     // lambdas in the memory that it has just been given
    LIST(HostBlock *) texts; // buffers that it has been given, and may write to at any time
    uint32_t calls;          // of code that we have no source for, which may even end the program
    bool code_ran, skipped_code_ran;
    bool model_has_changed; // since it last ran
} Unseen;

// references.c
typedef struct {
    LIST(Object *) made;
    LIST(Object *) unheld;               // to be looked at when their statement ends
    LIST(Object *) exposed;              // stored where unseen code could find them
    Object *defaults[HANDLE_KIND_COUNT]; // those of the C++ bindings
} Handles;

// device_search.c
typedef struct {
    const Site *query; // that this path supposes to find no device, until its loop's pass ends
    uint32_t forks;    // of the path by then
} FailedSearch;

// opencl/
typedef struct {
    FailedSearch search;
    bool carries_on;        // after that failure, and has only made objects since
    const Site *failed_map; // the call that this path supposes to fail, where it is a map
    Status *statuses;       // the latest first
    bool is_handling;       // the code at hand runs because it has seen the failure
    uint64_t failed_place;  // of the call that this path supposes to fail, once it is made; else 0
    uint32_t
        made_before_exit; // 1 + the objects made at the last way out that was planned; 0 before the first
} Calls;

typedef struct {
    Value target; // a function, or a static object
    Span span;
    bool is_early; // see Thread.is_exiting
} ExitHandler;

// threads.c and exit.c
typedef struct {
    Thread *current;
    LIST(Thread *) all; // but the first
    uint64_t clock;
    uint32_t depth;           // of the started threads that are under way, one within another
    uint32_t forks_at_number; // of the path, when a thread last asked for its number
    bool has_started;
    bool some_go_on; // beside the path, where we do not follow them
    LIST(ExitHandler) exit_handlers;
} Threads;

// explore/life.c
typedef struct {
    uint32_t step;
    HostBlock *subject; // the record that the steps share; NULL until one has seen it
    bool is_repeating;  // the set-up, as its summary says
    bool has_subject;   // this step has
} Life;

// library/
typedef struct {
    const Text *opened_path; // of the last file that was opened
} Library;
