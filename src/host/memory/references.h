// Counts the cells that hold each handle, to know when the program loses it.
#pragma once

#include "host/interpret/machine.h"

struct HandleReferences {
    uint32_t cells, wrappers;
    uint32_t owed; // references that the wrappers release when the last of them dies
    uint32_t serial;
    bool is_lost;
    bool is_abandoned; // the function that made it gave up
    bool is_supposed;  // it may be a plain pointer, and OpenCL has not been given it since
    bool needs_name;   // the variable that named it is gone
    Loss loss;
    const Site *last_drop;
    Status *status;  // of the call that made it
    Number presence; // of a foreign one: 0 where the handle is null
};

struct HandleReferences *references_of(Machine *m, Object *object);
// The call at `status` has just made the object, and nothing holds it yet.
void track_new_object(Machine *m, Object *object, Status *status);
// Both ignore anything but a handle. `block` may be NULL.
void add_reference(Machine *m, Value value, HostBlock *block);
void drop_reference(Machine *m, Value value, const HostBlock *block, LossKind how, const IrNode *at);
// Tells the model of the handles that lost their last reference, from `m->handles.unheld.items[first]` on.
void settle_losses(Machine *m, uint32_t first);
// The running function leaves by this `return`, with this value.
void note_return(Machine *m, const IrNode *jump, Value result);
// Whether a function with a result of this type says by it that it has failed.
bool is_refusal(const IrType *type, Value result);
// At a path's end: an object that is still held, and not by a set-up that gave up, is evidence against a leak
// that another path found.
void vouch_for_held_objects(Machine *m);
// Whether code that we cannot see may reach the block.
bool is_exposed(const HostBlock *block);
