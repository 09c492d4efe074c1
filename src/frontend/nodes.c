// Makes nodes, and keeps their trees within the limit on nesting.
#include "frontend/lower.h"

IrNode *node_new(Lowering *l, IrKind kind, const IrType *type, Span span)
{
    IrNode *node = ARENA_NEW(l->arena, IrNode);
    *node = (IrNode){.kind = kind, .type = without_reference(type), .span = span};
    l->unknown_count += kind == IR_UNKNOWN;
    return node;
}

IrNode *node_at(Lowering *l, IrKind kind, CXCursor cursor)
{
    const IrType *type = clang_isExpression(cursor.kind) ? type_of_cursor(l, cursor) : l->void_type;
    return node_new(l, kind, type, span_of(l, cursor));
}

IrNode *with_children(Lowering *l, IrNode *node, const IrNode *const *children, uint32_t count)
{
    node->count = count;
    node->children = count ? arena_copy(l->arena, (const void *)children, count * sizeof *children) : NULL;
    settle_spans(node);
    return node;
}

IrNode *var_node(Lowering *l, const IrVar *var, Span span)
{
    IrNode *node = node_new(l, IR_VAR, var->type, span);
    node->var = var;
    return node;
}

IrNode *this_node(Lowering *l, Span span)
{
    if (!l->scope || !l->scope->self)
        return node_new(l, IR_UNKNOWN, l->unknown_type, span);
    return var_node(l, l->scope->self, span);
}

IrNode *member_node(Lowering *l, const IrNode *object, const IrField *field, Span span)
{
    IrNode *node = node_new(l, IR_MEMBER, field->type, span);
    node->field = field;
    return WITH(l, node, object);
}

IrNode *lower(Lowering *l, CXCursor cursor)
{
    if (l->depth >= IR_MAX_DEPTH)
        return lower_too_deep(l, cursor);
    l->depth++;
    IrNode *node = clang_isExpression(cursor.kind) ? lower_expression(l, cursor) : lower_statement(l, cursor);
    l->depth--;
    // A build may generate what goes between a list's braces, which is then not empty but unknown.
    bool is_hollow =
        (node->kind == IR_INIT || node->kind == IR_CONSTRUCT) && has_missing_include_in(l, node->span);
    return is_hollow ? lower_opaque(l, cursor) : node;
}
