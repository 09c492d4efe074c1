// Follows each pointer back to its region.
#include "sanitizer/rewriter/rewriter.h"

void declare_region(Rewriter *r, const char *name)
{
    g_string_append_printf(r->temporaries, "cldiag_region %s; cldiag_unset(&%s);\n", name, name);
}

static const char *new_region(Rewriter *r)
{
    const char *address = TEXT("&cldiag_t%u", r->temporary_count++);
    declare_region(r, address + 1);
    return address;
}

bool takes_region(const Variable *param)
{
    return is_pointer(param->declaration) || is_image_type(param->declaration->type);
}

bool has_flags(Rewriter *r, const Variable *variable)
{
    enum { LARGEST_FLAGGED = 1 << 14 };
    const Node *node = variable->declaration;
    CXType element = node->type;
    while (is_array_type(element))
        element = pointee_of(element);
    return r->checks & CHECK_UNINITIALIZED && node->kind == CXCursor_VarDecl &&
           node->type.kind == CXType_ConstantArray && type_space(node->type) == MEMORY_PRIVATE &&
           !initializer_of(node) && type_spelling(&r->arena, element) &&
           type_size(node->type) <= LARGEST_FLAGGED && node->parent->parent &&
           node->parent->parent->kind == CXCursor_CompoundStmt;
}

const char *region_beside(Rewriter *r, const Variable *variable)
{
    if (!variable || !variable->function || variable->is_address_taken)
        return NULL;
    const Node *node = variable->declaration;
    bool has_one = node->kind == CXCursor_ParmDecl
                       ? takes_region(variable)
                       : node->type.kind == CXType_Pointer && type_space(node->type) == MEMORY_PRIVATE;
    return has_one ? TEXT("&cldiag_r%u", variable->id) : NULL;
}

const char *cast_as(Rewriter *r, Node *pointer)
{
    // The comma turns an array into a pointer.
    return TEXT("(__typeof__((void)0, %s))", render_unevaluated(r, pointer));
}

void add_source(Rewriter *r, Usage *usage, Usage *source)
{
    LIST_PUSH(&r->arena, &usage->sources, source);
    LIST_PUSH(&r->arena, &r->usages, usage);
}

Node *pointer_as_written(Node *node)
{
    while (node->kind == CXCursor_UnexposedExpr && is_transparent(node) && is_pointer(first_child(node)))
        node = first_child(node);
    return node;
}

static bool is_null(Node *node)
{
    long long value;
    for (node = strip(node); node->kind == CXCursor_CStyleCastExpr && is_pointer(node);)
        node = strip(last_child(node));
    return !is_pointer(node) && constant_of(node, &value) && value == 0;
}

static const char *pass_through(Rewriter *r, Node *node, const char *function, const char *text,
                                const char *arguments)
{
    const char *space = space_names[pointer_space(node)];
    return TEXT("(%scldiag_%s_%s((__%s char *)(%s), %s))", cast_as(r, node), function, space, space, text,
                arguments);
}

const char *render_kept(Rewriter *r, Node *node, const char *region, Usage *usage)
{
    node = pointer_as_written(node);
    if (is_null(node) || node->kind == CXCursor_InitListExpr)
        return render(r, node); // a stale region has no room for a null pointer either
    Pointer pointer = render_pointer(r, node);
    add_source(r, usage, pointer.usage);
    if (g_str_equal(pointer.region, region))
        return pointer.text;
    return pass_through(r, node, "keep", pointer.text, TEXT("%s, %s", region, pointer.region));
}

Pointer pointer_to_variable(Rewriter *r, Variable *variable, const char *text)
{
    const Node *node = variable->declaration;
    // A parameter's own bytes, as against what it points to, are of no interest by name.
    bool is_parameter = node->kind == CXCursor_ParmDecl && takes_region(variable);
    MemorySpace space = is_parameter ? MEMORY_PRIVATE : type_space(node->type);
    const char *name = cursor_name(node->cursor), *region = new_region(r);
    if (is_parameter || node->type.kind == CXType_IncompleteArray) {
        region = TEXT("(cldiag_set_anywhere(%s, %d), %s)", region, space, region);
        return (Pointer){text, region, ARENA_NEW(&r->arena, Usage), space};
    }
    uint32_t object = object_of(r, variable);
    region = TEXT("cldiag_variable(cldiag, %s, cldiag_address_%s(&%s), sizeof %s, %u, %d, CLDIAG_SHIFT_%u, "
                  "CLDIAG_CELL_%u)",
                  region, space_names[space], name, name, object, space, object, object);
    if (has_flags(r, variable))
        region = TEXT("cldiag_with_flags(%s, cldiag_f%u)", region, variable->id);
    return (Pointer){text, region, &variable->usage, space};
}

static Pointer loose_pointer(Rewriter *r, Node *node)
{
    const char *region = new_region(r);
    MemorySpace space = pointer_space(node);
    r->loses_private_pointers |= space == MEMORY_PRIVATE || space == MEMORY_GENERIC;
    if (space == MEMORY_PRIVATE)
        return (Pointer){pass_through(r, node, "loose", render(r, node), region), region,
                         ARENA_NEW(&r->arena, Usage), space};
    r->function->searches = true;
    return (Pointer){pass_through(r, node, "loose", render(r, node), region), region, &r->loose, space};
}

const char *render_call(Rewriter *r, Node *call)
{
    Function *callee = function_of(r, call);
    g_autoptr(GString) arguments = g_string_new(NULL), regions = g_string_new(NULL);
    for (uint32_t i = 1; i < call->children.count; i++) {
        Node *argument = call->children.items[i];
        Variable *param = i <= callee->params.count ? callee->params.items[i - 1] : NULL;
        Pointer pointer = {0};
        if (param && takes_region(param) && !r->is_unevaluated && !is_null(argument)) {
            pointer = render_pointer(r, pointer_as_written(argument));
            add_source(r, &param->usage, pointer.usage);
        }
        g_string_append_printf(arguments, "%s, ", pointer.text ? pointer.text : render(r, argument));
        if (param && takes_region(param))
            g_string_append_printf(regions, ", %s",
                                   pointer.text        ? pointer.region
                                   : r->is_unevaluated ? "0"
                                                       : new_region(r));
    }
    return TEXT("%s%s(%s%s%s)", callee->is_kernel ? "cldiag_called_" : "", cursor_name(call->cursor),
                arguments->str, r->is_unevaluated ? "0" : "cldiag", regions->str);
}

static Pointer render_choice(Rewriter *r, Node *node)
{
    Pointer pointer = {NULL, new_region(r), ARENA_NEW(&r->arena, Usage), pointer_space(node)};
    const char *texts[] = {NULL, render_kept(r, node->children.items[1], pointer.region, pointer.usage),
                           render_kept(r, node->children.items[2], pointer.region, pointer.usage)};
    pointer.text = render_with(r, node, texts);
    return pointer;
}

// The operand whose region the result has, or NULL.
static Node *carrier_of(Node *node)
{
    Node *last = last_child(node);
    if (is_transparent(node) || node->kind == CXCursor_CStyleCastExpr ||
        is_binary(node, CXBinaryOperator_Comma))
        return is_pointer(last) || is_image_type(last->type) ? last : NULL;
    if (is_binary(node, CXBinaryOperator_Add) || is_binary(node, CXBinaryOperator_Sub))
        return is_pointer(first_child(node)) ? first_child(node) : last;
    return NULL;
}

static Pointer trace_pointer(Rewriter *r, Node *node)
{
    Node *carrier = is_null(node) ? NULL : carrier_of(node);
    if (carrier) {
        Pointer pointer = render_pointer(r, carrier);
        pointer.text = render_replacing(r, node, carrier, pointer.text);
        return pointer;
    }
    if (is_array(node))
        return render_address(r, node);
    if (is_unary(node, CXUnaryOperator_AddrOf)) {
        Pointer pointer = render_address(r, first_child(node));
        pointer.text = render_replacing(r, node, first_child(node), pointer.text);
        return pointer;
    }
    Variable *variable = variable_of(r, is_assignment(node) || is_increment(node) ? first_child(node) : node);
    if (region_beside(r, variable))
        return (Pointer){render(r, node), region_beside(r, variable), &variable->usage};
    if (node->kind == CXCursor_ConditionalOperator)
        return render_choice(r, node);
    Function *callee = function_of(r, node);
    if (!callee)
        return (Pointer){0};
    const char *region = new_region(r);
    return (Pointer){
        pass_through(r, node, "keep", render_call(r, node), TEXT("%s, &cldiag->returned", region)), region,
        &callee->result};
}

Pointer render_pointer(Rewriter *r, Node *node)
{
    Pointer pointer = trace_pointer(r, node);
    if (!pointer.region)
        return loose_pointer(r, node);
    if (is_pointer(node))
        pointer.space = pointer_space(node);
    return pointer;
}
