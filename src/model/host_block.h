// One piece of host memory: a variable, an allocation, a mapping. Whoever feeds the model makes these.
#pragma once

#include "model/step.h"

typedef enum {
    BLOCK_UNKNOWN, // behind a pointer of unknown origin, which may be null or point into anything
    BLOCK_STACK,
    BLOCK_STATIC,
    BLOCK_LITERAL,
    BLOCK_HEAP,
    BLOCK_MAPPED,
    BLOCK_SVM,
} BlockKind;

struct HostBlock {
    BlockKind kind;
    const char *name;   // of the variable, or of the first pointer to it; may be NULL
    Number size;        // may be unknown
    uint64_t alignment; // the most that is guaranteed; 0 where unknown
    const IrType *type; // the variable's, or for other memory the element's; may be NULL
    const IrVar *var;
    const char *allocator; // "malloc", "new", "std::vector"
    const Site *made;      // may be NULL
    const Site *ended;     // once it is freed or out of scope
    uint64_t writes;       // grows whenever the host may have changed the content
    bool has_escaped;      // code that we cannot see has its address
    bool is_cleared;       // all zeros, and nothing has written it since
    bool is_reserved;      // a vector's storage, which reserve() may have made larger than `size`
    bool is_unterminated;  // read from a file, and certainly given no closing zero

    // The model sets this to be told of accesses and of the end, and keeps what it knows in `state`.
    bool is_watched;
    struct HostState *state;
    struct Contents *contents; // the evaluator's
};
