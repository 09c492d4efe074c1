#include "sanitizer/rewriter/rewriter.h"

const char *const space_names[MEMORY_COUNT] = {"global", "local", "constant", "private", "generic"};

void refuse(Rewriter *r, const Node *node, const char *reason)
{
    if (r->refusal)
        return;
    r->refusal = reason;
    r->refused = node;
}

PlanText add_text(Rewriter *r, const char *text)
{
    PlanText offset = r->texts->len;
    g_string_append_len(r->texts, text, (gssize)strlen(text) + 1);
    return offset;
}

uint32_t add_site(Rewriter *r, const Node *node, SiteKind kind, uint32_t size)
{
    LIST_PUSH(&r->arena, &r->sites, (PlanSite){{.begin = node->begin, .end = node->end}, size, kind});
    return r->sites.count - 1;
}

uint32_t object_of(Rewriter *r, Variable *variable)
{
    if (variable->object)
        return variable->object - 1;
    const Node *node = variable->declaration;
    const char *name = cursor_name(node->cursor);
    uint32_t begin = cursor_offset(node->cursor);
    bool is_given = node->kind == CXCursor_ParmDecl;
    bool points = is_given && is_pointer(variable->declaration);
    CXType element = points ? pointee_of(node->type) : node->type;
    while (is_array_type(element))
        element = pointee_of(element);
    PlanObject object = {
        .name = add_text(r, name),
        .place = {.begin = begin, .end = begin + strlen(name)},
        .element_size = is_image_type(element) ? 1 : type_size(element),
        .kind = points                   ? OBJECT_POINTER
                : is_image_type(element) ? OBJECT_IMAGE
                                         : OBJECT_VARIABLE,
        .space = points ? pointer_space(node) : type_space(node->type),
    };
    LIST_PUSH(&r->arena, &r->objects, (Object){object, variable});
    variable->object = r->objects.count;
    return variable->object - 1;
}

const char *temporary(Rewriter *r, const char *type, const char *initializer)
{
    const char *name = TEXT("cldiag_t%u", r->temporary_count++);
    g_string_append_printf(r->temporaries, "%s %s%s%s;\n", type, name, initializer ? " = " : "",
                           initializer ? initializer : "");
    return name;
}

const char *source_text(Rewriter *r, uint32_t begin, uint32_t end)
{
    return arena_strndup(&r->arena, r->text + begin, end - begin);
}

Variable *variable_of(Rewriter *r, Node *node)
{
    node = strip(node);
    CXCursor declaration =
        node->kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(node->cursor) : node->cursor;
    if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_ParmDecl)
        return NULL;
    return g_hash_table_lookup(r->variables, GUINT_TO_POINTER(cursor_offset(declaration)));
}

static void *function_key(CXCursor cursor)
{
    CXCursor first = clang_getCanonicalCursor(clang_getCursorReferenced(cursor));
    bool is_own =
        first.kind == CXCursor_FunctionDecl && !clang_Cursor_isNull(clang_getCursorDefinition(first));
    return is_own ? GUINT_TO_POINTER(cursor_offset(clang_getCursorDefinition(first))) : NULL;
}

Function *function_of(Rewriter *r, const Node *node)
{
    bool may_be_one = node->kind == CXCursor_CallExpr || node->kind == CXCursor_FunctionDecl;
    return may_be_one ? g_hash_table_lookup(r->functions, function_key(node->cursor)) : NULL;
}

const char *builtin_name(Rewriter *r, const Node *node)
{
    return node->kind == CXCursor_CallExpr && !function_of(r, node) ? cursor_name(node->cursor) : "";
}

static void index_variable(Rewriter *r, Node *node, Function *function)
{
    Variable *variable = ARENA_NEW(&r->arena, Variable);
    *variable = (Variable){node, g_hash_table_size(r->variables), .function = function};
    g_hash_table_insert(r->variables, GUINT_TO_POINTER(cursor_offset(node->cursor)), variable);
    r->has_flagged_arrays |= has_flags(r, variable);
    if (function && node->parent == function->definition)
        LIST_PUSH(&r->arena, &function->params, variable);
    if (node->kind == CXCursor_VarDecl && type_space(node->type) == MEMORY_GLOBAL &&
        node->type.kind != CXType_OCLSampler)
        refuse(r, node, "a rewritten copy could not share its __global variables");
}

static void index_call(Rewriter *r, const Node *call, Function *caller)
{
    Function *callee = function_of(r, call);
    if (callee) {
        callee->is_called = true;
        LIST_PUSH(&r->arena, &caller->callees, callee);
    }
    const char *name = builtin_name(r, call);
    caller->polls |=
        g_regex_match_simple("^atom(ic)?_(fetch_)?(cmpxchg|xchg|min|max|exchange|compare)", name, 0, 0);
    r->has_subgroup_barriers |= g_str_equal(name, "sub_group_barrier");
    r->has_lockstep_code |= strstr(name, "sub_group_") != NULL;
}

static bool is_in_loop(const Node *node)
{
    return node && (is_loop(node) || is_in_loop(node->parent));
}

static void index_node(Rewriter *r, Node *node, Function *function)
{
    if (node->kind == CXCursor_VarDecl || node->kind == CXCursor_ParmDecl)
        index_variable(r, node, function);
    else if (node->kind == CXCursor_CallExpr && function)
        index_call(r, node, function);
    else if (node->kind == CXCursor_GCCAsmStmt)
        r->has_lockstep_code = true;
    else if (node->kind == CXCursor_BlockExpr)
        refuse(r, node, "it has a block");
    else if (is_unary(node, CXUnaryOperator_AddrOf) && variable_of(r, first_child(node)))
        variable_of(r, first_child(node))->is_address_taken = true;
    else if ((is_assignment(node) || is_increment(node)) && variable_of(r, first_child(node)))
        variable_of(r, first_child(node))->is_assigned_in_loop |= is_in_loop(node);
    FOR_EACH_CHILD (child, node)
        index_node(r, child, function);
}

// libclang does not tell a kernel from another function.
static bool is_kernel(Rewriter *r, const Node *declaration)
{
    const char *specifiers = source_text(r, declaration->begin, cursor_offset(declaration->cursor));
    return g_regex_match_simple("\\b(__)?kernel\\b", specifiers, G_REGEX_RAW, 0);
}

void index_program(Rewriter *r)
{
    FOR_EACH_CHILD (node, r->root) {
        if (node->kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(node->cursor))
            continue;
        Function *function = ARENA_NEW(&r->arena, Function);
        function->definition = node;
        g_hash_table_insert(r->functions, function_key(node->cursor), function);
        LIST_PUSH(&r->arena, &r->function_list, function);
    }
    FOR_EACH_CHILD (node, r->root) {
        Function *function = function_of(r, node);
        if (function)
            function->is_kernel |= is_kernel(r, node);
        index_node(r, node, function && function->definition == node ? function : NULL);
    }
}
