// The parsed program as a tree of nodes, each with its bytes in the preprocessed text, and questions about
// types.
#pragma once

#include "base/arena.h"
#include "trace/checks.h"

#include <clang-c/Index.h>
#include <stdbool.h>

typedef struct Node {
    CXCursor cursor;
    enum CXCursorKind kind;
    CXType type; // canonical
    uint32_t begin, end;
    struct Node *parent;
    LIST(struct Node *) children; // declarations, statements and expressions, in the order of the text
} Node;

// NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared
#define FOR_EACH_CHILD(child, node)                                                    \
    for (Node **child##_at = (node)->children.items, *child;                           \
         child##_at && child##_at < (node)->children.items + (node)->children.count && \
         (child = *child##_at);                                                        \
         child##_at++)
// NOLINTEND(bugprone-macro-parentheses)

Node *tree_build(Arena *arena, CXTranslationUnit unit, const char *text);

uint32_t cursor_offset(CXCursor cursor);
// Interned.
const char *cursor_name(CXCursor cursor);

static inline Node *first_child(const Node *node)
{
    return node->children.count ? node->children.items[0] : NULL;
}

static inline Node *last_child(const Node *node)
{
    return node->children.count ? node->children.items[node->children.count - 1] : NULL;
}

// Parentheses, or a conversion that is not written out.
bool is_transparent(const Node *node);
Node *strip(Node *node);
// Components of a vector, as in "v.xy" or "p->lo".
bool is_swizzle(const Node *node);
bool is_assignment(const Node *node); // with =, or as with +=
bool is_increment(const Node *node);  // or a decrement
bool is_unary(const Node *node, enum CXUnaryOperatorKind kind);
bool is_binary(const Node *node, enum CXBinaryOperatorKind kind);
bool is_loop(const Node *node);
// NULL where the variable has none.
Node *initializer_of(const Node *variable);
bool constant_of(Node *node, long long *value);

// libclang shows a parameter that is declared as an array with that type, so these look at the node too.
bool is_array(Node *node);
bool is_pointer(Node *node); // an array counts
MemorySpace pointer_space(const Node *node);
CXType pointee_of(CXType pointer);
MemorySpace type_space(CXType type);
bool is_array_type(CXType type);
bool is_image_type(CXType type);
// Both give 1 for a type that has no size.
uint32_t type_size(CXType type);
uint32_t type_alignment(CXType type);
// A vector's element, or the type itself.
CXType lane_type(CXType type);
// As it can be written at the start of any function, with no qualifiers. NULL where it cannot.
const char *type_spelling(Arena *arena, CXType type);
