// The model's own state, and what its files offer each other. Nothing outside src/model includes this.
#pragma once

#include "base/hash.h"
#include "model/device.h"
#include "model/host_state.h"
#include "model/memory.h"
#include "model/stopwatch.h"

typedef struct {
    Command slots[COMMAND_SLOTS];
    // For each slot, the commands that may come before it, and those that it certainly cannot begin without.
    CommandSet before[COMMAND_SLOTS], needs[COMMAND_SLOTS];
    unsigned next;
    CommandSet pending;
    CommandSet unplaced, unflushed, barriers, user_events; // parts of `pending`; the first has no known queue

    // Of the call that is under way.
    Command *present;
    CommandSet awaited, ending, flushing;
} Commands;

struct Model {
    Arena arena;
    KernelLibrary *kernels;
    Observer observer;
    uint64_t steps;
    bool is_live, has_indirect_svm, has_released, shares_user_events;
    GQueue objects;
    Commands commands;
    HeldCallback held_callback;
    PlatformSearch search;
    Stopwatch stopwatch;
    GTree *svm;          // in a run: allocations by address
    GHashTable *set_ups; // by place
    GHashTable *losers;  // for a function that has lost an object, the site that had called it
};

// object.c. `call` is NULL for a foreign object.
Object *object_new(Model *model, HandleKind kind, const Call *call, const void *identity);
void object_retain(Object *object, const Call *call);
void object_release(Object *object, const Call *call);
// Frees them all, pinned or not.
void objects_free(Model *model);

// stopwatch.c
void stopwatch_apply(Model *model, const Call *call);

// device.c
void device_init(Object *device, const Call *call);
void search_apply(PlatformSearch *search, const Call *call);
void context_init(Object *object, const Call *call);
void context_finish(Object *object);

// queue.c
void queue_init(Object *object, const Call *call);
void queue_forget_properties(const Call *call);
void event_init(Object *object, const Call *call);

// memory.c
void memory_init(Model *model, Object *object, const Call *call);
void memory_finish(Object *object);
void memory_apply_use(const Use *use, const Call *call);
void memory_expose(Object *object);

// mapping.c
void mapping_begin(Model *model, Call *call);
void mapping_end(Model *model, const Call *call);
void mappings_forget(Object *object);
void svm_allocate(Model *model, Call *call);
void svm_free(Model *model, Value pointer, const Call *call);

// host_state.c
HostState *host_watch(Model *model, HostBlock *block);
void host_apply_access(const HostAccess *access, const Site *site);

// command.c: before the observer sees a call, if it then succeeds, and in any case.
void commands_prepare(Model *model, const Call *call);
void commands_apply(Model *model, const Call *call);
void commands_end_call(Commands *commands);
void commands_after_unseen_code(Commands *commands, bool reaches_all);

// uses.c, on the present command
void command_find_uses(Model *model, const Call *call);
void command_add_use(Model *model, Use use); // its range is in the root
void command_add_host(Model *model, HostAccess access);
void command_apply_uses(Model *model, const Call *call);

// extensions.c
void extensions_hide_arguments(Call *call);

// query.c
void query_apply(Model *model, Call *call);

// set_up.c. A hash is 0 where what it stands for is unknown.
uint64_t value_hash(Value value);
uint64_t call_ingredients(const Call *call);
void set_up_apply(Model *model, const Call *call);
