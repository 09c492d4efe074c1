// Walks the tree, copies what needs no check, and hands the rest to the part that knows it.
#include "sanitizer/rewriter/rewriter.h"

// NVIDIA's compiler may never end on a function that has a check of a generic pointer, and a loop that steps
// a pointer through private memory. It does end where that pointer is volatile.
static bool needs_volatile(Rewriter *r, Node *node)
{
    const Variable *variable =
        r->has_generic && node->kind == CXCursor_DeclRefExpr ? variable_of(r, node) : NULL;
    return variable && variable->is_assigned_in_loop && region_beside(r, variable) &&
           (pointer_space(node) == MEMORY_PRIVATE || pointer_space(node) == MEMORY_GENERIC);
}

const char *render_with(Rewriter *r, Node *node, const char *const *texts)
{
    if (needs_volatile(r, node))
        return TEXT("(*(volatile __typeof__(%s) *)&%s)", cursor_name(node->cursor),
                    cursor_name(node->cursor));
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t copied = node->begin;
    for (uint32_t i = 0; i < node->children.count; i++) {
        Node *child = node->children.items[i];
        // In "int a = 1, b = 2" both declarations begin at the type. Within a macro of the compiler's, all
        // nodes have the macro's place.
        bool is_given = texts && texts[i];
        if (child->end <= copied || child->end > node->end ||
            (child->begin < copied && child->kind != CXCursor_VarDecl))
            continue;
        if (child->kind == CXCursor_VarDecl && !(child = initializer_of(child)))
            continue;
        g_string_append_len(text, r->text + copied, child->begin - copied);
        g_string_append(text, is_given                           ? texts[i]
                              : child != node->children.items[i] ? render_initializer(r, child->parent)
                                                                 : render(r, child));
        copied = child->end;
    }
    g_string_append_len(text, r->text + copied, node->end - copied);
    return arena_strndup(&r->arena, text->str, text->len);
}

const char *render_replacing(Rewriter *r, Node *node, const Node *child, const char *text)
{
    const char **texts = ARENA_ARRAY(&r->arena, const char *, node->children.count);
    for (uint32_t i = 0; i < node->children.count; i++)
        texts[i] = node->children.items[i] == child ? text : NULL;
    return render_with(r, node, texts);
}

const char *render_unevaluated(Rewriter *r, Node *node)
{
    bool was_unevaluated = r->is_unevaluated;
    r->is_unevaluated = true;
    const char *text = render(r, node);
    r->is_unevaluated = was_unevaluated;
    return text;
}

const char *render_initializer(Rewriter *r, Node *variable)
{
    Variable *declared = variable_of(r, variable);
    Node *value = initializer_of(variable);
    if (r->is_unevaluated || type_space(variable->type) == MEMORY_CONSTANT)
        return render_unevaluated(r, value);
    const char *region = region_beside(r, declared);
    return region ? render_kept(r, value, region, &declared->usage) : render(r, value);
}

// "(float4)(a).x" is a component of a vector, where "(float4)a.x" is a vector.
static const char *render_cast(Rewriter *r, Node *cast)
{
    Node *operand = last_child(cast);
    const char *text = render(r, operand);
    bool is_ambiguous = cast->type.kind == CXType_ExtVector && text[0] == '(' &&
                        r->text[operand->begin] != '(' && r->text[operand->begin - 2] == ')';
    return render_replacing(r, cast, operand, is_ambiguous ? TEXT("((%s))", text) : text);
}

static const char *render_return(Rewriter *r, Node *statement)
{
    if (r->is_entry && !first_child(statement))
        return "return cldiag_leave(cldiag)";
    if (r->is_entry)
        return TEXT("return (%s), cldiag_leave(cldiag)", render(r, first_child(statement)));
    return first_child(statement) ? TEXT("return %s", render_result(r, first_child(statement))) : "return";
}

static bool has_pointer_operand(Node *node)
{
    FOR_EACH_CHILD (child, node)
        if (is_pointer(child) || has_pointer_operand(child))
            return true;
    return false;
}

// Unrolling multiplies the time that the shadows' checks take to compile, and gains nothing beside them.
static const char *render_under_pragma(Rewriter *r, Node *statement)
{
    Node *loop = last_child(statement);
    if (!loop || !is_loop(loop))
        return render_with(r, statement, NULL);
    const char *text = render(r, loop);
    bool has_call = strstr(text, " cldiag)") || strstr(text, " cldiag, ");
    bool is_heavy =
        r->checks & (CHECK_RACES | CHECK_UNINITIALIZED) && (has_call || strstr(text, "cldiag_touch("));
    return is_heavy ? text : TEXT("%s%s", source_text(r, statement->begin, loop->begin), text);
}

static const char *render_statement(Rewriter *r, Node *node)
{
    const char *special = r->predicated ? render_predicated_jump(r, node) : render_hoisted(r, node);
    if (special)
        return special;
    switch (node->kind) {
    case CXCursor_ReturnStmt:
        return render_return(r, node);
    case CXCursor_CompoundStmt:
        if (node->parent->kind == CXCursor_IfStmt && synchronizes(r, node))
            return TEXT("{ %s;%s", render_pad(r), render_with(r, node, NULL) + 1);
        return render_with(r, node, NULL);
    case CXCursor_UnexposedStmt:
        return render_under_pragma(r, node);
    case CXCursor_DeclStmt:
        return TEXT("%s%s", render_with(r, node, NULL), render_registrations(r, node));
    case CXCursor_GCCAsmStmt:
        r->function->writes_unseen |= has_pointer_operand(node);
        r->loses_private_pointers = true;
        return render_unevaluated(r, node);
    default:
        return render_with(r, node, NULL);
    }
}

const char *render(Rewriter *r, Node *node)
{
    if (function_of(r, node) && node->kind == CXCursor_CallExpr)
        return render_call(r, node);
    if (r->is_unevaluated)
        return render_with(r, node, NULL);
    if (clang_isStatement(node->kind))
        return render_statement(r, node);
    if (node->kind == CXCursor_UnaryExpr || clang_isDeclaration(node->kind))
        return render_unevaluated(r, node);
    if (node->kind == CXCursor_CallExpr)
        return render_builtin(r, node);
    if (node->kind == CXCursor_CStyleCastExpr)
        return render_cast(r, node);
    if (is_unary(node, CXUnaryOperator_AddrOf))
        return render_replacing(r, node, first_child(node), render_address(r, first_child(node)).text);
    if (is_assignment(node) || is_increment(node))
        return render_write(r, node);
    if (is_lvalue(node))
        return is_array(node) ? render_address(r, node).text : render_read(r, node);
    return render_with(r, node, NULL);
}
