// Lowers statements.
#include "frontend/lower.h"

#include <string.h>

static IrNode *lower_optional(Lowering *l, Cursors cursors, uint32_t index)
{
    if (index >= cursors.count || cursors.items[index].kind == CXCursor_NullStmt)
        return NULL;
    return lower(l, cursors.items[index]);
}

// `text` follows the name of a variable.
static bool has_written_initializer(CodeText text)
{
    if (slice_among(text_peek(text), (const char *[]){"(", "{", NULL}))
        return true;
    Slice token;
    while ((token = text_token(&text)).length && !slice_among(token, (const char *[]){"=", ",", ";", NULL}))
        if (bracket_step(token) > 0)
            text_close_group(&text);
    return slice_is(token, "=");
}

// Whether the rest of the function assigns the variable behind an #if.
static bool is_set_under_switch(Lowering *l, const IrVar *var)
{
    Span function = span_of(l, l->scope->cursor);
    if (var->span.in_macro || var->span.file != function.file || var->span.end > function.end)
        return false;
    CodeText text = text_in(l, (Span){function.file, var->span.end, function.end});
    if (!memchr(text.at, '#', text.end - text.at))
        return false;
    int depth = 0;
    for (Slice token; (token = text_token(&text)).length;) {
        if (slice_is(token, "#"))
            depth += slice_begins(text_peek(text), "if") - slice_is(text_peek(text), "endif");
        else if (depth > 0 && slice_is(token, var->name) && text_accept(&text, "=") &&
                 !text_accept(&text, "="))
            return true;
    }
    return false;
}

IrNode *lower_variable(Lowering *l, CXCursor cursor, Span statement)
{
    IrNode *node = node_new(l, IR_DECLARE, l->void_type, statement);
    node->var = var_of(l, cursor);
    if (node->var->storage != STORAGE_AUTOMATIC)
        return WITH(l, node, NULL, NULL);
    const IrType *type = node->var->type;
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(cursor);
    IrNode *value = clang_Cursor_isNull(initializer) ? NULL : recover_kernel(l, lower(l, initializer), type);
    // C++ calls a constructor that does nothing, where C leaves a struct without a value.
    if (value &&
        (value->kind != IR_CONSTRUCT || value->function || value->count || ir_element(type)->is_library))
        return WITH(l, node, value, NULL);
    // The compiler drops an initializer that it cannot read, at times with no error.
    Span rest = {statement.file, node->var->span.end, statement.end};
    bool was_dropped =
        l->has_errors && !value && !node->var->span.in_macro && has_written_initializer(text_from(l, rest));
    if (type->kind == TYPE_ARRAY && !type->count && !was_dropped) {
        Cursors lengths = operands_of(l, cursor); // the innermost first
        Nodes children = {0};
        LIST_PUSH(&l->scratch, &children, NULL);
        for (uint32_t i = MAX(lengths.count, 1); i-- > 0;)
            LIST_PUSH(&l->scratch, &children, lower_optional(l, lengths, i));
        return with_children(l, node, children.items, children.count);
    }
    // A build that lacks the switch would use the handle unset, so it is hardly one that anybody makes.
    if (type->kind == TYPE_HANDLE && l->scope && is_set_under_switch(l, node->var))
        return WITH(l, node, node_new(l, IR_UNKNOWN, type, node->var->span), NULL);
    if (!l->has_errors)
        return WITH(l, node, NULL, NULL);
    if (was_dropped && l->scope)
        l->scope->function->is_incomplete = true;
    if (was_dropped || clang_isInvalidDeclaration(cursor) || has_error_in(l, rest))
        return WITH(l, node, recover_kernel(l, unknown_from_text(l, rest), type), NULL);
    return WITH(l, node, NULL, NULL);
}

// Anything may happen to the variable through names that are not known to be its parts.
static IrNode *unknown_use(Lowering *l, const IrVar *var, Span span)
{
    span.in_macro = true;
    return WITH(l, node_new(l, IR_UNKNOWN, l->unknown_type, span), var_node(l, var, span));
}

static void add_decomposition(Lowering *l, CXCursor cursor, Span statement, Nodes *statements)
{
    if (name_of(cursor)[0] != '[') {
        LIST_PUSH(&l->scratch, statements, lower_unknown(l, cursor));
        return;
    }
    IrNode *declaration = lower_variable(l, cursor, statement);
    LIST_PUSH(&l->scratch, statements, declaration);
    if (!bind_parts(l, cursor, declaration->var))
        LIST_PUSH(&l->scratch, statements, unknown_use(l, declaration->var, statement));
}

static void add_statement(Lowering *l, CXCursor cursor, Nodes *statements)
{
    if (cursor.kind == CXCursor_VarDecl) {
        LIST_PUSH(&l->scratch, statements, lower_variable(l, cursor, span_of(l, cursor)));
    } else if (cursor.kind == CXCursor_DeclStmt) {
        Span span = span_of(l, cursor);
        Cursors declarations = children_of(l, cursor);
        for (uint32_t i = 0; i < declarations.count; i++) {
            CXCursor declaration = declarations.items[i];
            if (declaration.kind == CXCursor_VarDecl)
                LIST_PUSH(&l->scratch, statements, lower_variable(l, declaration, span));
            else if (declaration.kind == CXCursor_UnexposedDecl)
                add_decomposition(l, declaration, span, statements);
        }
    } else if (cursor.kind != CXCursor_NullStmt) {
        IrNode *statement = lower(l, cursor);
        read_directive(l, statement);
        LIST_PUSH(&l->scratch, statements, statement);
    }
}

// Also stands in for whatever is missing between the statements, or from one that hides an error.
static void add_recovering(Lowering *l, Cursors children, Span block, Nodes *statements)
{
    Span gap = {block.file, block.begin + 1};
    for (uint32_t i = 0; i < children.count; i++) {
        Span span = span_of(l, children.items[i]);
        if (span.file == block.file) {
            gap.end = span.begin;
            recover_gap(l, gap, statements);
            gap.begin = MAX(gap.begin, span.end);
        }
        unsigned unknown_count = l->unknown_count;
        uint32_t first = statements->count;
        add_statement(l, children.items[i], statements);
        if (unknown_count == l->unknown_count && children.items[i].kind != CXCursor_DeclStmt &&
            has_error_in(l, span))
            LIST_PUSH(&l->scratch, statements, unknown_from_text(l, span));
        else if (unknown_count != l->unknown_count && clang_isExpression(children.items[i].kind) &&
                 first < statements->count)
            recover_mentions(l, statements->items[first], statements);
    }
    gap.end = block.end - 1;
    recover_gap(l, gap, statements);
}

static IrNode *lower_block(Lowering *l, CXCursor cursor)
{
    IrNode *node = node_at(l, IR_BLOCK, cursor);
    Cursors children = children_of(l, cursor);
    Nodes statements = {0};
    if (l->has_errors && !node->span.in_macro && cursor.kind == CXCursor_CompoundStmt)
        add_recovering(l, children, node->span, &statements);
    else
        for (uint32_t i = 0; i < children.count; i++)
            add_statement(l, children.items[i], &statements);
    return with_children(l, node, statements.items, statements.count);
}

// libclang leaves out the clauses of a head that are absent, so the text must tell which are there.
static unsigned read_clauses(Lowering *l, CXCursor cursor, bool is_present[3])
{
    CodeText text = spelled_text(l, cursor);
    while (slice_is_word(text_peek(text)))
        text_token(&text);
    unsigned clause = 0;
    bool is_open = text_accept(&text, "(");
    for (Slice token;
         is_open && clause < 3 && (token = text_token(&text)).length && bracket_step(token) >= 0;) {
        if (slice_is(token, ";"))
            clause++;
        else
            is_present[clause] = true;
        if (bracket_step(token) > 0)
            text_close_group(&text);
    }
    return clause + 1;
}

static IrNode *after_head(Lowering *l, Nodes head, IrNode *statement)
{
    if (!head.count)
        return statement;
    LIST_PUSH(&l->scratch, &head, statement);
    IrNode *block = node_new(l, IR_BLOCK, l->void_type, statement->span);
    return with_children(l, block, head.items, head.count);
}

// `if` and `switch`. A variable that is the condition comes before the initializing statement.
static IrNode *lower_selection(Lowering *l, CXCursor cursor, IrKind kind)
{
    Cursors children = children_of(l, cursor);
    bool has_variable = children.count && children.items[0].kind == CXCursor_VarDecl;
    bool has_first = l->unit->language == LANGUAGE_CXX && children.count > has_variable + 2U &&
                     read_clauses(l, cursor, (bool[3]){0}) == 2;
    uint32_t at = has_variable + has_first;
    if (at >= children.count)
        return lower_unknown(l, cursor);
    Nodes head = {0};
    for (uint32_t i = at; i-- > 0;)
        add_statement(l, children.items[i], &head);
    const IrNode *parts[3] = {lower(l, children.items[at])};
    parts[1] = lower_optional(l, children, at + 1);
    parts[2] = lower_optional(l, children, at + 2);
    return after_head(l, head, with_children(l, node_at(l, kind, cursor), parts, kind == IR_IF ? 3 : 2));
}

static IrNode *lower_while(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor);
    IrNode *node = node_at(l, IR_LOOP, cursor);
    Nodes head = {0};
    if (children.count == 3)
        add_statement(l, children.items[0], &head);
    IrNode *condition = lower_optional(l, children, children.count - 2);
    IrNode *body = lower_optional(l, children, children.count - 1);
    if (!head.count)
        return WITH(l, node, condition, body, NULL);
    // The variable is made anew for each pass.
    IrNode *leave = node_new(l, IR_BREAK, l->void_type, node->span);
    IrNode *test = WITH(l, node_new(l, IR_IF, l->void_type, node->span), condition, body, leave);
    return WITH(l, node, NULL, after_head(l, head, test), NULL);
}

static IrNode *lower_for(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor);
    bool is_present[3] = {children.count == 4, children.count == 4, children.count == 4};
    if (children.count == 2 || children.count == 3)
        read_clauses(l, cursor, is_present);
    IrNode *node = node_at(l, IR_LOOP, cursor);
    if (is_present[0] + is_present[1] + is_present[2] + 1U != children.count) {
        // A clause was dropped, or is a macro that stands for nothing: only the body is certain.
        Nodes clauses = {0};
        for (uint32_t i = 0; i + 1 < children.count; i++)
            add_statement(l, children.items[i], &clauses);
        IrNode *body = lower_optional(l, children, children.count - 1);
        Span head = {node->span.file, node->span.begin, body ? body->span.begin : node->span.end};
        return after_head(l, clauses, WITH(l, node, unknown_from_text(l, head), body, NULL));
    }
    Nodes head = {0};
    uint32_t at = 0;
    if (is_present[0])
        add_statement(l, children.items[at++], &head);
    IrNode *condition = is_present[1] ? lower_optional(l, children, at++) : NULL;
    IrNode *step = is_present[2] ? lower_optional(l, children, at++) : NULL;
    return after_head(l, head, WITH(l, node, condition, lower_optional(l, children, at), step));
}

static IrNode *lower_for_each(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor);
    bool decomposes = children.count == 3 && children.items[0].kind == CXCursor_UnexposedDecl;
    if (children.count != 3 || (children.items[0].kind != CXCursor_VarDecl && !decomposes)) {
        IrNode *range = children.count >= 2 ? lower_opaque(l, children.items[children.count - 2]) : NULL;
        return WITH(l, node_at(l, IR_LOOP, cursor), range, lower_optional(l, children, children.count - 1),
                    NULL);
    }
    IrNode *node = node_at(l, IR_FOR_EACH, cursor);
    IrNode *range = lower(l, children.items[1]);
    node->var = var_of(l, children.items[0]);
    Nodes head = {0};
    if (decomposes && !bind_parts(l, children.items[0], node->var))
        LIST_PUSH(&l->scratch, &head, unknown_use(l, node->var, node->span));
    IrNode *body = lower_optional(l, children, 2);
    return WITH(l, node, range, body ? after_head(l, head, body) : NULL);
}

static IrNode *lower_case(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor);
    IrNode *value = children.count > 1 ? lower(l, children.items[0]) : NULL;
    if (value && children.count > 2) // GNU's range of values
        value = node_new(l, IR_UNKNOWN, value->type, value->span);
    return WITH(l, node_at(l, IR_CASE, cursor), value, lower_optional(l, children, children.count - 1));
}

static IrNode *lower_in_order(Lowering *l, CXCursor cursor, IrKind kind, uint32_t at_least)
{
    Cursors children = children_of(l, cursor);
    Nodes nodes = {0};
    for (uint32_t i = 0; i < MAX(children.count, at_least); i++)
        LIST_PUSH(&l->scratch, &nodes, lower_optional(l, children, i));
    return with_children(l, node_at(l, kind, cursor), nodes.items, nodes.count);
}

static IrNode *lower_do(Lowering *l, CXCursor cursor)
{
    IrNode *node = lower_in_order(l, cursor, IR_DO, 2);
    return WITH(l, node, node->children[1], node->children[0]);
}

static IrNode *lower_labelled(Lowering *l, CXCursor cursor)
{
    bool is_label = cursor.kind == CXCursor_LabelStmt;
    IrNode *node = is_label ? lower_in_order(l, cursor, IR_LABEL, 1) : node_at(l, IR_GOTO, cursor);
    node->label = name_of(is_label ? cursor : clang_getCursorReferenced(cursor));
    return node;
}

// The exception comes from nowhere that is known.
static IrNode *lower_handler(Lowering *l, CXCursor cursor)
{
    Cursors children = children_of(l, cursor);
    Nodes head = {0};
    if (children.count == 2) {
        IrNode *caught = lower_variable(l, children.items[0], span_of(l, children.items[0]));
        caught->children[0] = node_new(l, IR_UNKNOWN, caught->var->type, caught->span);
        LIST_PUSH(&l->scratch, &head, caught);
    }
    return children.count ? after_head(l, head, lower(l, children.items[children.count - 1]))
                          : lower_unknown(l, cursor);
}

IrNode *lower_statement(Lowering *l, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
    case CXCursor_NullStmt:
    case CXCursor_UnexposedStmt: // one with attributes, such as `#pragma unroll`
        return lower_block(l, cursor);
    case CXCursor_DeclStmt: {
        Nodes statements = {0};
        add_statement(l, cursor, &statements);
        if (statements.count == 1)
            return (IrNode *)statements.items[0];
        return with_children(l, node_at(l, IR_BLOCK, cursor), statements.items, statements.count);
    }
    case CXCursor_IfStmt:
        return lower_selection(l, cursor, IR_IF);
    case CXCursor_SwitchStmt:
        return lower_selection(l, cursor, IR_SWITCH);
    case CXCursor_WhileStmt:
        return lower_while(l, cursor);
    case CXCursor_DoStmt:
        return lower_do(l, cursor);
    case CXCursor_ForStmt:
        return lower_for(l, cursor);
    case CXCursor_CXXForRangeStmt:
        return lower_for_each(l, cursor);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        return lower_case(l, cursor);
    case CXCursor_LabelStmt:
    case CXCursor_GotoStmt:
        return lower_labelled(l, cursor);
    case CXCursor_BreakStmt:
        return node_at(l, IR_BREAK, cursor);
    case CXCursor_ContinueStmt:
        return node_at(l, IR_CONTINUE, cursor);
    case CXCursor_ReturnStmt:
        return lower_in_order(l, cursor, IR_RETURN, 1);
    case CXCursor_CXXTryStmt:
        return lower_in_order(l, cursor, IR_TRY, 1);
    case CXCursor_CXXCatchStmt:
        return lower_handler(l, cursor);
    default:
        return lower_unknown(l, cursor);
    }
}
