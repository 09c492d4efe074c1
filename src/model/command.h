// Commands that may still be running, and what is known to come before each.
// Only the latest are followed: an older one counts as complete, which costs findings and never makes one.
#pragma once

#include "model/kernel.h"
#include "model/model.h"
#include "model/range.h"

// Bit `i` stands for the command in slot `i`.
typedef uint64_t CommandSet;
enum { COMMAND_SLOTS = 64 };

// What a command does with one memory object.
typedef struct {
    Object *object;
    Range range;        // in the root; for a kernel, all of the object
    bool reads, writes; // as far as is known for certain
    bool may_write;
    int arg_index; // -1 unless a kernel uses it
    ArgUse in_kernel;
} Use;

typedef struct {
    const Site *site;
    const ApiFunction *function;
    Object *queue; // NULL where unknown, and for a user event
    Object *event; // may be NULL
    CommandSet self;
    CommandSet listed; // by its wait list, for certain
    LIST(Use) uses;
    LIST(HostAccess) host_uses;  // of blocks, so never in a run
    const IrNode *blocking_node; // the argument that would make it block; may be NULL
    const char *kernel_name;     // may be NULL
    bool is_first_launch;        // of its kernel object
    bool has_offset;             // a launch that may begin elsewhere than at 0
    uint64_t scalars;            // a hash of a launch's by-value arguments
    // In source, of a launch that writes SVM, which the host may touch meanwhile. Else NULL.
    const Launch *launch;
    const Usage *usage;
} Command;

// The command that the present call enqueues, or NULL.
const Command *model_command(const Model *model);
// The first buffer or image that the command's kernel reads, and that nothing has written; or NULL.
const Use *command_unwritten_use(const Model *model, const Command *command);
// The commands that nothing has waited for.
CommandSet model_pending(const Model *model);
// Those of them that are, or may be, complete before this one begins.
CommandSet commands_before(const Model *model, const Command *command);
// Those of them that the present call waits for: for certain, and with all that they depend on.
CommandSet model_awaited(const Model *model);
// Those of them that their queue may still be holding back, once the present call has flushed what it does.
CommandSet model_unflushed(const Model *model);
// Those of them that are user events.
CommandSet model_user_events(const Model *model);
// Whether the command waits for one, and so does not begin until the host lets it.
bool command_is_held(const Model *model, const Command *command);
// In source: the latest call that gave a callback to a command, where nothing has been flushed since.
typedef struct {
    const Site *site; // NULL for none
    const Object *queue;
} HeldCallback;

HeldCallback model_held_callback(const Model *model);
// Takes one command out of the set, the latest first. NULL when it is empty.
const Command *commands_take(const Model *model, CommandSet *set);
