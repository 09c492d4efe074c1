// Lowers expressions, but for calls, members, strings, sizeof and initializer lists.
#include "frontend/lower.h"

static IrNode *integer_node(Lowering *l, CXCursor cursor, int64_t value)
{
    IrNode *node = node_at(l, IR_INT, cursor);
    node->integer = value;
    return node;
}

// Evaluating is slow on trees, and wrong on variables that change: it is for leaves alone.
static IrNode *lower_constant(Lowering *l, CXCursor cursor)
{
    int64_t value;
    return evaluate_integer(cursor, &value) ? integer_node(l, cursor, value) : lower_unknown(l, cursor);
}

static IrNode *lower_real(Lowering *l, CXCursor cursor)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return lower_unknown(l, cursor);
    IrNode *node = node_at(l, IR_FLOAT, cursor);
    node->real = clang_EvalResult_getAsDouble(result);
    clang_EvalResult_dispose(result);
    return node;
}

static IrNode *lower_enumerator(Lowering *l, CXCursor cursor, CXCursor enumerator)
{
    // After a value that it cannot read, the compiler counts on from the one before.
    if (l->has_errors && is_misread(l, clang_getCursorSemanticParent(enumerator)))
        return node_at(l, IR_UNKNOWN, cursor);
    IrNode *node = integer_node(l, cursor, clang_getEnumConstantDeclValue(enumerator));
    if (!node->type->is_signed)
        node->integer = (int64_t)clang_getEnumConstantDeclUnsignedValue(enumerator);
    return node;
}

static IrNode *lower_name(Lowering *l, CXCursor cursor)
{
    CXCursor named = clang_getCursorReferenced(cursor);
    if (named.kind == CXCursor_EnumConstantDecl)
        return lower_enumerator(l, cursor, named);
    if (is_function_cursor(named)) {
        IrNode *node = node_at(l, IR_FUNCTION, cursor);
        node->function = function_of(l, named);
        return node;
    }
    IrNode *part = lower_part(l, cursor, named);
    if (part)
        return part;
    if (named.kind != CXCursor_VarDecl && named.kind != CXCursor_ParmDecl) {
        Cursors operands = operands_of(l, cursor); // a template's parameter holds its value
        bool is_parameter = operands.count == 1 && named.kind != CXCursor_OverloadedDeclRef;
        return is_parameter ? lower(l, operands.items[0]) : lower_unknown(l, cursor);
    }
    if (clang_isInvalidDeclaration(named) && clang_Location_isInSystemHeader(clang_getCursorLocation(named)))
        return undeclared_node(l, name_of(named), span_of(l, cursor));
    const IrVar *var = var_of(l, named);
    int64_t value;
    if (!var->is_defined && var->type->is_const && is_arithmetic(var->type) &&
        evaluate_integer(cursor, &value))
        return integer_node(l, cursor, value);
    return var_node(l, var, span_of(l, cursor));
}

static IrNode *lower_operands(Lowering *l, CXCursor cursor, IrKind kind, uint32_t count)
{
    Cursors operands = operands_of(l, cursor);
    if (operands.count != count)
        return lower_unknown(l, cursor);
    const IrNode *children[3];
    bool is_typed = true;
    for (uint32_t i = 0; i < count; i++) {
        children[i] = lower(l, operands.items[i]);
        is_typed &= children[i]->type->kind != TYPE_UNKNOWN;
    }
    IrNode *node = with_children(l, node_at(l, kind, cursor), children, count);
    if (kind == IR_BINARY || kind == IR_ASSIGN || kind == IR_UNARY || kind == IR_CONDITIONAL)
        node->type = is_typed || kind == IR_CONDITIONAL ? decayed(l, node->type) : l->unknown_type;
    return node;
}

static IrNode *lower_binary(Lowering *l, CXCursor cursor)
{
    static const IrOp ops[] = {
        [CXBinaryOperator_Mul] = OP_MUL,     [CXBinaryOperator_MulAssign] = OP_MUL,
        [CXBinaryOperator_Div] = OP_DIV,     [CXBinaryOperator_DivAssign] = OP_DIV,
        [CXBinaryOperator_Rem] = OP_MOD,     [CXBinaryOperator_RemAssign] = OP_MOD,
        [CXBinaryOperator_Add] = OP_ADD,     [CXBinaryOperator_AddAssign] = OP_ADD,
        [CXBinaryOperator_Sub] = OP_SUB,     [CXBinaryOperator_SubAssign] = OP_SUB,
        [CXBinaryOperator_Shl] = OP_SHL,     [CXBinaryOperator_ShlAssign] = OP_SHL,
        [CXBinaryOperator_Shr] = OP_SHR,     [CXBinaryOperator_ShrAssign] = OP_SHR,
        [CXBinaryOperator_And] = OP_BIT_AND, [CXBinaryOperator_AndAssign] = OP_BIT_AND,
        [CXBinaryOperator_Xor] = OP_BIT_XOR, [CXBinaryOperator_XorAssign] = OP_BIT_XOR,
        [CXBinaryOperator_Or] = OP_BIT_OR,   [CXBinaryOperator_OrAssign] = OP_BIT_OR,
        [CXBinaryOperator_LT] = OP_LT,       [CXBinaryOperator_GT] = OP_GT,
        [CXBinaryOperator_LE] = OP_LE,       [CXBinaryOperator_GE] = OP_GE,
        [CXBinaryOperator_EQ] = OP_EQ,       [CXBinaryOperator_NE] = OP_NE,
        [CXBinaryOperator_LAnd] = OP_AND,    [CXBinaryOperator_LOr] = OP_OR,
        [CXBinaryOperator_Comma] = OP_COMMA,
    };
    enum CXBinaryOperatorKind written = clang_getCursorBinaryOperatorKind(cursor);
    bool assigns = written >= CXBinaryOperator_Assign && written <= CXBinaryOperator_OrAssign;
    if (!assigns && !ops[written])
        return lower_unknown(l, cursor);
    IrNode *node = lower_operands(l, cursor, assigns ? IR_ASSIGN : IR_BINARY, 2);
    if (node->kind != IR_UNKNOWN)
        node->op = ops[written];
    if (node->kind == IR_ASSIGN)
        node->type = node->children[0]->type;
    return node;
}

static IrNode *lower_last_operand(Lowering *l, CXCursor cursor)
{
    Cursors operands = operands_of(l, cursor);
    return operands.count ? lower(l, operands.items[operands.count - 1]) : lower_unknown(l, cursor);
}

static IrNode *lower_unary(Lowering *l, CXCursor cursor)
{
    static const IrOp ops[] = {
        [CXUnaryOperator_PostInc] = OP_POST_INCREMENT,
        [CXUnaryOperator_PostDec] = OP_POST_DECREMENT,
        [CXUnaryOperator_PreInc] = OP_PRE_INCREMENT,
        [CXUnaryOperator_PreDec] = OP_PRE_DECREMENT,
        [CXUnaryOperator_Minus] = OP_NEGATE,
        [CXUnaryOperator_Not] = OP_COMPLEMENT,
        [CXUnaryOperator_LNot] = OP_NOT,
        [CXUnaryOperator_Coawait] = OP_NONE,
    };
    enum CXUnaryOperatorKind written = clang_getCursorUnaryOperatorKind(cursor);
    if (written == CXUnaryOperator_Plus || written == CXUnaryOperator_Extension)
        return lower_last_operand(l, cursor);
    if (written == CXUnaryOperator_AddrOf || written == CXUnaryOperator_Deref)
        return lower_operands(l, cursor, written == CXUnaryOperator_AddrOf ? IR_ADDRESS : IR_DEREF, 1);
    if (!ops[written])
        return lower_unknown(l, cursor);
    IrNode *node = lower_operands(l, cursor, IR_UNARY, 1);
    if (node->kind == IR_UNARY)
        node->op = ops[written];
    return node;
}

static IrNode *lower_index(Lowering *l, CXCursor cursor)
{
    IrNode *node = lower_operands(l, cursor, IR_INDEX, 2);
    if (node->kind == IR_INDEX && is_arithmetic(node->children[0]->type)) // 1[array]
        WITH(l, node, node->children[1], node->children[0]);
    return node;
}

static IrNode *lower_cast(Lowering *l, CXCursor cursor)
{
    IrNode *operand = lower_last_operand(l, cursor), *node = node_at(l, IR_CAST, cursor);
    // `cl::NDRange(64)` is a cast around a construction.
    if ((operand->kind == IR_CONSTRUCT || operand->kind == IR_INIT) &&
        operand->type->name == node->type->name) {
        operand->span = node->span;
        operand->is_implicit = false;
        return operand;
    }
    // In a template, the compiler may not have chosen the constructor yet.
    if (l->reads_templates && node->type->kind == TYPE_RECORD && operand->type->name != node->type->name)
        node->kind = IR_UNKNOWN;
    return WITH(l, node, operand);
}

static bool is_va_list(const IrType *type)
{
    return (type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER ? strstr(type->target->name, "__va_list")
                                                                   : strstr(type->name, "__va_list"));
}

static bool is_vector(const IrType *type)
{
    return (type->kind == TYPE_POINTER ? type->target : type)->kind == TYPE_VECTOR;
}

static bool adds_text(CXCursor cursor, CXCursor operand)
{
    return !clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(operand));
}

// Most often a conversion, a load or a temporary.
static IrNode *lower_wrapper(Lowering *l, CXCursor cursor, Cursors operands)
{
    CXCursor inner = operands.items[0];
    CXType type = clang_getCursorType(cursor);
    if (l->has_errors && adds_text(cursor, inner) &&
        (type.kind == CXType_Dependent || has_error_in(l, span_of(l, cursor))))
        return lower_rejected(l, cursor, operands);

    // These are no levels of the tree, so they do not count toward its depth.
    IrNode *operand = inner.kind == CXCursor_UnexposedExpr || inner.kind == CXCursor_ParenExpr
                          ? lower(l, inner)
                          : lower_expression(l, inner);
    if (is_va_list(operand->type) && adds_text(cursor, inner))
        return WITH(l, node_at(l, IR_VA_ARG, cursor), operand);
    if (l->unit->language == LANGUAGE_OPENCL && adds_text(cursor, inner)) {
        // The other form with text of its own is as_int and its like.
        bool is_component =
            is_vector(operand->type) && !slice_is(text_peek(spelled_text(l, cursor)), "__builtin_astype");
        return is_component ? lower_component(l, cursor, operand)
                            : WITH(l, node_at(l, IR_UNKNOWN, cursor), operand);
    }
    if (!is_arithmetic(operand->type))
        return operand;
    const IrType *from = operand->type, *to = type_of(l, type);
    if (!is_arithmetic(to) ||
        (to->kind == from->kind && to->size == from->size && to->is_signed == from->is_signed))
        return operand;
    IrNode *node = node_new(l, IR_CAST, to, operand->span);
    node->is_implicit = true;
    return WITH(l, node, operand);
}

// libclang gives one kind to implicit nodes, to what the compiler rejected, and to some rarer forms.
static IrNode *lower_unexposed(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor), operands = children;
    while (operands.count && !clang_isExpression(operands.items[0].kind))
        operands = (Cursors){operands.items + 1, operands.count - 1};
    bool is_offsetof = children.count > 1 && children.items[0].kind == CXCursor_TypeRef &&
                       children.items[1].kind == CXCursor_MemberRef;
    if (is_offsetof && !type_of_cursor(l, children.items[0])->size)
        return node_at(l, IR_UNKNOWN, cursor);
    if (is_offsetof || (!operands.count && is_arithmetic(type_of_cursor(l, cursor))))
        return lower_constant(l, cursor);
    if (operands.count == 1)
        return lower_wrapper(l, cursor, operands);
    return l->has_errors ? lower_rejected(l, cursor, operands_of(l, cursor)) : lower_unknown(l, cursor);
}

static IrNode *lower_new(Lowering *l, CXCursor cursor)
{
    CodeText text = spelled_text(l, cursor);
    text_accept_scope(&text);
    text_token(&text);
    Cursors operands = operands_of(l, cursor);
    if (text_accept(&text, "(")) {
        const char *placement = text.at;
        text_close_group(&text);
        if (!operands.count || !g_strstr_len(placement, text.at - placement, "nothrow"))
            return lower_unknown(l, cursor);
        operands = (Cursors){operands.items + 1, operands.count - 1};
    }
    Slice token;
    while ((token = text_token(&text)).length && !bracket_step(token) && !slice_is(token, ";"))
        continue;
    IrNode *last = operands.count ? lower(l, operands.items[operands.count - 1]) : NULL;
    IrNode *node = node_at(l, IR_NEW, cursor);
    if (!last || !slice_is(token, "["))
        return WITH(l, node, NULL, last);
    if (is_arithmetic(last->type) || operands.count == 1)
        return WITH(l, node, last, NULL);
    return WITH(l, node, lower(l, operands.items[operands.count - 2]), last);
}

static IrNode *lower_statement_expression(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor);
    if (children.count != 1 || !l->scope)
        return lower_unknown(l, cursor);
    IrNode *block = lower(l, children.items[0]);
    block->type = type_of_cursor(l, cursor);
    return block;
}

IrNode *lower_expression(Lowering *l, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_UnexposedExpr:
        return lower_unexposed(l, cursor);
    case CXCursor_ParenExpr:
        return lower_last_operand(l, cursor);
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_SizeOfPackExpr:
        return lower_constant(l, cursor);
    case CXCursor_GNUNullExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
        return integer_node(l, cursor, 0);
    case CXCursor_FloatingLiteral:
        return lower_real(l, cursor);
    case CXCursor_StringLiteral:
        return lower_string(l, cursor);
    case CXCursor_UnaryExpr:
        return lower_sizeof(l, cursor);
    case CXCursor_DeclRefExpr:
        return lower_name(l, cursor);
    case CXCursor_CXXThisExpr:
        return this_node(l, span_of(l, cursor));
    case CXCursor_MemberRefExpr:
        return clang_getCursorReferenced(cursor).kind == CXCursor_EnumConstantDecl ? lower_name(l, cursor)
                                                                                   : lower_member(l, cursor);
    case CXCursor_CallExpr:
        return lower_call(l, cursor);
    case CXCursor_ArraySubscriptExpr:
        return lower_index(l, cursor);
    case CXCursor_UnaryOperator:
        return lower_unary(l, cursor);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return lower_binary(l, cursor);
    case CXCursor_ConditionalOperator:
        return lower_operands(l, cursor, IR_CONDITIONAL, 3);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CompoundLiteralExpr:
        return lower_cast(l, cursor);
    case CXCursor_InitListExpr:
        return lower_initializer_list(l, cursor, type_of_cursor(l, cursor));
    case CXCursor_StmtExpr:
        return lower_statement_expression(l, cursor);
    case CXCursor_LambdaExpr:
        return lower_lambda(l, cursor);
    case CXCursor_CXXNewExpr:
        return lower_new(l, cursor);
    case CXCursor_CXXDeleteExpr:
        return lower_operands(l, cursor, IR_DELETE, 1);
    case CXCursor_CXXThrowExpr:
        return WITH(l, node_at(l, IR_THROW, cursor),
                    operands_of(l, cursor).count ? lower_last_operand(l, cursor) : NULL);
    default:
        return lower_unknown(l, cursor);
    }
}
