// Gives functions their added parameters, and kernels their opening and closing code.
#include "sanitizer/rewriter/rewriter.h"

typedef struct {
    uint32_t opening, closing; // the parentheses
} ParameterList;

static ParameterList find_parameters(Rewriter *r, const Node *declaration)
{
    uint32_t name = cursor_offset(declaration->cursor);
    ParameterList list = {name + strcspn(r->text + name, "(")};
    int depth = 0;
    for (list.closing = list.opening; r->text[list.closing]; list.closing++)
        if ((depth += (r->text[list.closing] == '(') - (r->text[list.closing] == ')')) == 0)
            break;
    return list;
}

static const char *added_parameters(Rewriter *r, const Function *function)
{
    const char *text = r->is_entry ? "__global cldiag_report *cldiag_faults, __global ulong *cldiag_shadow, "
                                     "__global const ulong *cldiag_svm, ulong4 cldiag_launch"
                                   : "CLDIAG_CONTEXT";
    for (uint32_t i = 0; i < function->params.count; i++) {
        const Variable *param = function->params.items[i];
        if (r->is_entry && is_pointer(param->declaration))
            text =
                TEXT("%s, ulong4 cldiag_given%u, __global uchar *cldiag_flags%u", text, param->id, param->id);
        else if (!r->is_entry && takes_region(param))
            text = TEXT("%s, CLDIAG_REGION cldiag_given%u", text, param->id);
    }
    return text;
}

static const char *render_signature(Rewriter *r, const Node *declaration, const Function *function,
                                    uint32_t end)
{
    ParameterList list = find_parameters(r, declaration);
    const char *start = source_text(r, declaration->begin, list.opening),
               *rest = source_text(r, list.closing, end);
    if (function->is_kernel && !r->is_entry) {
        start = TEXT("void cldiag_called_%s", cursor_name(declaration->cursor));
        rest = ")";
    } else if (!r->is_entry && clang_Cursor_isFunctionInlined(declaration->cursor) &&
               !strstr(start, "noinline")) {
        // A function that is only `inline` has no body to call, should the checks make it too long to inline.
        start = TEXT("__attribute__((always_inline)) %s", start);
    } else if (function->is_called && !clang_Cursor_isFunctionInlined(function->definition->cursor)) {
        g_autoptr(GRegex) keyword = g_regex_new("\\bstatic\\b", G_REGEX_RAW, 0, NULL);
        g_autofree char *changed =
            g_regex_replace_literal(keyword, start, -1, 0, "CLDIAG_USERS_STATIC", 0, NULL);
        start = TEXT("%s", changed);
    }
    const char *own =
        function->params.count ? TEXT("%s,", source_text(r, list.opening + 1, list.closing)) : "";
    return TEXT("%s(%s %s%s", start, own, added_parameters(r, function), rest);
}

static void declare_regions(Rewriter *r, Node *node)
{
    Variable *variable = node->kind == CXCursor_VarDecl ? variable_of(r, node) : NULL;
    if (variable && region_beside(r, variable))
        declare_region(r, TEXT("cldiag_r%u", variable->id));
    if (variable && has_flags(r, variable))
        g_string_append_printf(r->temporaries, "uchar cldiag_f%u[(%u >> CLDIAG_SHIFT_%u) + 1];\n",
                               variable->id, type_size(node->type), object_of(r, variable));
    FOR_EACH_CHILD (child, node)
        declare_regions(r, child);
}

static const char *registration(Rewriter *r, const char *region)
{
    return TEXT("if (CLDIAG_SEARCHES_%u) cldiag_copy(&cldiag_regions[cldiag->region_count++], %s);\n",
                r->function->kernel, region);
}

const char *render_registrations(Rewriter *r, Node *statement)
{
    const char *text = "";
    FOR_EACH_CHILD (node, statement) {
        const Variable *variable = node->kind == CXCursor_VarDecl ? variable_of(r, node) : NULL;
        if (variable && has_flags(r, variable))
            text = TEXT("%scldiag_clear_flags(cldiag_f%u, sizeof cldiag_f%u);\n", text, variable->id,
                        variable->id);
        if (!variable || type_space(node->type) != MEMORY_LOCAL)
            continue;
        if (!r->is_entry)
            refuse(r, node, "a kernel with __local variables is called as a function");
        text = TEXT("%s%s", text, registration(r, pointer_to_variable(r, variable_of(r, node), NULL).region));
    }
    return text;
}

static const char *open_parameter(Rewriter *r, Variable *param)
{
    Node *node = param->declaration;
    declare_region(r, TEXT("cldiag_r%u", param->id));
    if (!r->is_entry)
        return TEXT("cldiag_copy(&cldiag_r%u, cldiag_given%u);\n", param->id, param->id);
    uint32_t object = object_of(r, param);
    if (!is_pointer(node))
        return TEXT("cldiag_r%u.object = %u;\n", param->id, object);
    const char *name = cursor_name(node->cursor);
    return TEXT("cldiag_parameter(cldiag, &cldiag_r%u, cldiag_address_%s(%s), %u, %d, CLDIAG_SHIFT_%u, "
                "cldiag_given%u, "
                "cldiag_shadow, cldiag_flags%u);\n%s",
                param->id, space_names[pointer_space(node)], *name ? name : "0", object, pointer_space(node),
                object, param->id, param->id, registration(r, TEXT("&cldiag_r%u", param->id)));
}

static const char *open_kernel(Rewriter *r, const Function *kernel)
{
    return TEXT(
        "__local char cldiag_local_scratch[CLDIAG_LOCAL_SCRATCH_SIZE] __attribute__((aligned(128)));\n"
        "__local cldiag_group cldiag_shared;\n"
        "char cldiag_private_scratch[CLDIAG_PRIVATE_SCRATCH_SIZE] "
        "__attribute__((aligned(CLDIAG_PRIVATE_ALIGNMENT))) = {0};\n"
        "uchar cldiag_stored[CLDIAG_STORED_SIZE] __attribute__((aligned(16)));\n"
        "cldiag_region cldiag_regions[CLDIAG_SEARCHES_%u + 1];\n"
        "cldiag_context cldiag_state = {cldiag_faults, 0, &cldiag_shared, cldiag_local_scratch, "
        "cldiag_private_scratch, cldiag_stored, .regions = cldiag_regions, .svm = cldiag_svm};\n"
        "CLDIAG_CONTEXT = &cldiag_state;\n"
        "cldiag_enter(cldiag, CLDIAG_MEETS_%u, cldiag_shadow, cldiag_launch);\n",
        kernel->kernel, kernel->kernel);
}

const char *render_result(Rewriter *r, Node *value)
{
    bool points = clang_getCanonicalType(clang_getCursorResultType(r->function->definition->cursor)).kind ==
                  CXType_Pointer;
    return points ? render_kept(r, value, "&cldiag->returned", &r->function->result) : render(r, value);
}

// NULL for void.
static const char *result_type(Rewriter *r, const Function *function)
{
    if (clang_getCanonicalType(clang_getCursorResultType(function->definition->cursor)).kind == CXType_Void)
        return NULL;
    const char *specifiers =
        source_text(r, function->definition->begin, cursor_offset(function->definition->cursor));
    g_autoptr(GRegex) others =
        g_regex_new("\\b(static|extern|(__)?inline(__)?)\\b|__attribute__ *(\\((?:[^()]|(?4))*\\))",
                    G_REGEX_RAW, 0, NULL);
    g_autofree char *type = g_regex_replace_literal(others, specifiers, -1, 0, "", 0, NULL);
    return TEXT("%s", type);
}

static const char *render_definition(Rewriter *r, Function *function)
{
    Node *body = last_child(function->definition);
    r->function = function;
    g_string_truncate(r->temporaries, 0);
    const char *opening = r->is_entry ? open_kernel(r, function) : "";
    for (uint32_t i = 0; i < function->params.count; i++)
        if (takes_region(function->params.items[i]))
            opening = TEXT("%s%s", opening, open_parameter(r, function->params.items[i]));
    declare_regions(r, body);

    const char *statements;
    if (function->is_predicated) {
        statements = render_predicated(r, body, result_type(r, function));
    } else {
        const char *block = render(r, body);
        statements = arena_strndup(&r->arena, block + 1, strlen(block) - 2);
    }
    return TEXT("%s{\n%s%s%s\n%s}", render_signature(r, function->definition, function, body->begin),
                r->temporaries->str, opening, statements, r->is_entry ? "cldiag_leave(cldiag);\n" : "");
}

// A kernel that another calls is given twice: as a function too.
const char *render_function(Rewriter *r, Node *declaration)
{
    Function *function = function_of(r, declaration);
    bool is_defined = function->definition == declaration;
    const char *text = NULL;
    for (int is_entry = function->is_kernel; is_entry >= (function->is_kernel && !function->is_called);
         is_entry--) {
        r->is_entry = is_entry;
        const char *form = is_defined ? render_definition(r, function)
                                      : render_signature(r, declaration, function, declaration->end);
        text = text ? TEXT("%s%s\n%s", text, is_defined ? "" : ";", form) : form;
    }
    return text;
}
