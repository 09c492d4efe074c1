// Sees through the ways in which a check is spelt.
#include "rules/api/checks.h"

#include "query/syntax.h"

Test test_of(const IrNode *node)
{
    static const IrOp mirrored[] = {
        [OP_EQ] = OP_EQ, [OP_NE] = OP_NE, [OP_LT] = OP_GT, [OP_LE] = OP_GE, [OP_GT] = OP_LT, [OP_GE] = OP_LE};
    node = ir_without_casts(node);
    int64_t value;
    if (node->kind == IR_UNARY && node->op == OP_NOT)
        return (Test){ir_without_casts(node->children[0]), OP_EQ};
    if (!is_comparison(node))
        return (Test){node, OP_NE};
    if (literal_value(node->children[0], &value))
        return (Test){ir_without_casts(node->children[1]), mirrored[node->op], value, node->children[0]};
    if (literal_value(node->children[1], &value))
        return (Test){ir_without_casts(node->children[0]), node->op, value, node->children[1]};
    return (Test){node, OP_NE};
}

const IrNode *unwrapped(const IrNode *statement)
{
    statement = ir_without_casts(statement);
    bool is_sequence =
        statement && statement->kind == IR_BINARY && statement->op == OP_COMMA; // as in glibc's assert
    if (statement && (is_sequence || statement->kind == IR_BLOCK || statement->kind == IR_DO))
        return unwrapped(ir_child(statement, statement->kind != IR_BLOCK));
    return statement;
}

const IrNode *following(const StatusCall *call)
{
    const Cursor *statement = call->statement;
    bool is_in_sequence = statement->parent->node->kind == IR_BLOCK && is_simple_statement(statement->node);
    return is_in_sequence ? ir_child(statement->parent->node, statement->index + 1) : NULL;
}

bool tests_variable(const IrNode *node, const void *variable)
{
    return node->kind == IR_IF && mentions(node->children[0], variable);
}
