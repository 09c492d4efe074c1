// Lowers a lambda: a function of its own, and the values that it takes along when it is made.
#include "frontend/lower.h"

#include "query/syntax.h"

// Only the closure's call operator tells what a lambda gives. A generic one's is known in no instance.
static const IrType *lambda_result(Lowering *l, CXCursor lambda)
{
    Cursors members = children_of(l, clang_getTypeDeclaration(clang_getCursorType(lambda)));
    for (uint32_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_CXXMethod &&
            g_str_equal(name_of(members.items[i]), "operator()"))
            return type_of(l, clang_getCursorResultType(members.items[i]));
    return l->unknown_type;
}

// The variable that a capture's initializer copies, or NULL.
static const IrVar *copied_variable(Lowering *l, CXCursor initializer)
{
    CXCursor named = clang_getCursorReferenced(initializer);
    bool is_variable = named.kind == CXCursor_VarDecl || named.kind == CXCursor_ParmDecl;
    return is_variable ? var_of(l, named) : NULL;
}

static bool lies_in_any(Span span, const Nodes *declarations)
{
    for (uint32_t i = 0; i < declarations->count; i++) {
        Span outer = declarations->items[i]->span;
        if (declarations->items[i]->kind == IR_DECLARE && outer.begin <= span.begin && span.end <= outer.end)
            return true;
    }
    return false;
}

// libclang lists the names of the explicit captures, and then the operands of each capture's initializer.
// That of a capture by reference has none.
void lower_captures(Lowering *l, CXCursor lambda, Nodes *captures)
{
    Cursors children = children_of(l, lambda);
    for (uint32_t i = 0; i < children.count; i++) {
        CXCursor child = children.items[i], named = clang_getCursorReferenced(child);
        Span span = span_of(l, child);
        if (child.kind == CXCursor_VariableRef && named.kind == CXCursor_VarDecl && !entity_of(l, named))
            LIST_PUSH(&l->scratch, captures, lower_variable(l, named, span_of(l, named)));
        if (!clang_isExpression(child.kind) || lies_in_any(span, captures))
            continue;
        const IrVar *copied = copied_variable(l, child);
        span.in_macro = true;
        if (copied && copied->storage <= STORAGE_AUTOMATIC)
            LIST_PUSH(&l->scratch, captures, var_node(l, copied, span));
    }
}

IrNode *lower_lambda(Lowering *l, CXCursor cursor)
{
    IrNode *node = node_at(l, IR_FUNCTION, cursor);
    IrFunction *function = function_new(l, g_intern_string("lambda"), FUNCTION_PLAIN);
    function->span = node->span;
    function->is_internal = function->is_lambda = true;
    function->result = lambda_result(l, cursor);
    function->link =
        g_intern_string(arena_printf(&l->scratch, "lambda:%s:%u", node->span.file, node->span.begin));
    add_parameters(l, function, NULL, children_of(l, cursor));
    Nodes captures = {0};
    lower_body(l, function, cursor, &captures);
    // The lambda may outlive the method's call, and keeps its object.
    const IrVar *self = l->scope ? l->scope->self : NULL;
    if (self && function->body && find_node(function->body, is_var_casts_aside, self))
        LIST_PUSH(
            &l->scratch, &captures,
            var_node(l, self, (Span){node->span.file, node->span.begin, node->span.begin, .in_macro = true}));
    node->function = function;
    node->count = captures.count;
    node->children = arena_copy(l->arena, (const void *)captures.items, captures.count * sizeof(IrNode *));
    return node;
}
