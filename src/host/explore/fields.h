// Which kernel or program each field and global variable ever holds. A library makes its kernels in one entry
// point and uses them in another: where a field only ever gets one, whatever is read from it is that one.
#pragma once

#include "model/model.h"

typedef struct FieldSummaries FieldSummaries;

FieldSummaries *field_summaries_new(void);
void field_summaries_free(FieldSummaries *fields);

// The code that stores a handle; zeros where a whole struct is copied.
typedef struct {
    const IrFunction *function;
    const Site *caller;
} Storer;

void field_summaries_learn(FieldSummaries *fields, const HostBlock *block, Number offset,
                           const Object *object, Storer storer);
// Every store has been learned: from now on the summaries answer.
void field_summaries_complete(FieldSummaries *fields);
const void *field_summaries_recall(const FieldSummaries *fields, const HostBlock *block, Number offset,
                                   HandleKind kind);
