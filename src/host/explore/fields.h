// Which kernel or program each field and global variable ever holds. A library makes its kernels in one entry
// point and uses them in another: where a slot only ever gets one, whatever is read from it is that one.
#pragma once

#include "model/model.h"

typedef struct Slots Slots;

Slots *slots_new(void);
void slots_free(Slots *slots);

// The code that stores a handle; zeros where a whole struct is copied.
typedef struct {
    const IrFunction *function;
    const Site *caller;
} Storer;

void slots_learn(Slots *slots, const HostBlock *block, Number offset, const Object *object, Storer storer);
// Every store has been learned: from now on slots answer.
void slots_complete(Slots *slots);
const void *slots_recall(const Slots *slots, const HostBlock *block, Number offset, HandleKind kind);
