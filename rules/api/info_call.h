// What `info-type` and `info-buffer` share: the parts of a clGet*Info call.
#pragma once

#include "api/info.h"
#include "rules/rule.h"

typedef struct {
    const InfoQuery *query;
    const Argument *size, *value;
    const IrType *element;             // of the destination; NULL where unknown
    size_t pointer_size, element_size; // on the host; the second is of the answer
} InfoCall;

// False unless the call asks a known query for its value.
bool info_call(const Call *call, InfoCall *info);

// The query that a node asks by its name, or NULL. Accepts NULL.
const InfoQuery *written_query(const IrNode *node);

// In a run: the bytes that the driver says the answer has, and whether the call gave it fewer.
Number query_answer_size(const Call *call);
bool query_lacks_room(const Call *call);
