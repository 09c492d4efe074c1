// Lowers calls, including those that the compiler could not resolve, and finds the OpenCL function in each.
#include "frontend/lower.h"

static CXCursor without_wrappers(Lowering *l, CXCursor cursor)
{
    while (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr) {
        Cursors operands = operands_of(l, cursor);
        if (operands.count != 1)
            break;
        cursor = operands.items[0];
    }
    return cursor;
}

static IrNode *default_argument(Lowering *l, CXCursor call, CXCursor argument, CXCursor parameter)
{
    CXCursor value = clang_Cursor_getVarDeclInitializer(parameter);
    IrNode *node = clang_Cursor_isNull(value) ? node_at(l, IR_UNKNOWN, argument) : lower(l, value);
    node->is_implicit = node->is_default = true;
    node->span = span_of(l, call);
    node->span.in_macro = true;
    return node;
}

void lower_arguments(Lowering *l, CXCursor call, CXCursor callee, Nodes *arguments)
{
    int count = clang_Cursor_getNumArguments(call), param_count = clang_Cursor_getNumArguments(callee);
    // A member operator has its object among the arguments.
    int skipped = count > param_count && !clang_Cursor_isVariadic(callee) ? count - param_count : 0;
    for (int i = 0; i < count; i++) {
        CXCursor argument = clang_Cursor_getArgument(call, i);
        bool is_default = l->unit->language == LANGUAGE_CXX && argument.kind == CXCursor_UnexposedExpr &&
                          clang_Range_isNull(clang_getCursorExtent(argument));
        LIST_PUSH(&l->scratch, arguments,
                  is_default
                      ? default_argument(l, call, argument, clang_Cursor_getArgument(callee, i - skipped))
                      : lower(l, argument));
    }
}

static const ApiFunction *api_ending(const char *name)
{
    // clew calls its pointer for clFinish `__clewFinish`.
    g_autofree char *unwrangled =
        g_str_has_prefix(name, "__clew") ? g_strconcat("cl", name + strlen("__clew"), NULL) : NULL;
    const ApiFunction *api = unwrangled ? api_find(unwrangled) : NULL;
    for (; !api && (name = strstr(name, "cl")); name++)
        api = api_find(name);
    return api;
}

// `__clewCreateKernel` and `pfnCreateKernel`.
static const ApiFunction *api_without_prefix(const char *name)
{
    const char *words = name + strcspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    g_autofree char *whole = g_strconcat("cl", words, NULL);
    return api_find(whole);
}

static const ApiFunction *api_called(Lowering *l, const IrNode *callee, bool takes_handle)
{
    while (callee->kind == IR_DEREF || callee->kind == IR_CAST)
        callee = callee->children[0];
    if (callee->kind == IR_FUNCTION)
        return api_find(callee->function->name);
    const char *name = callee->kind == IR_VAR      ? callee->var->name
                       : callee->kind == IR_MEMBER ? callee->field->name
                                                   : "";
    const ApiFunction *api = api_ending(name);
    if (!api && takes_handle)
        api = api_without_prefix(name);
    if (api)
        return api;
    // Loaders define each name as a macro for a pointer, and a missing header may hide a table's type.
    return api_ending(last_word(text_in(l, callee->span)));
}

static const IrType *api_result_type(Lowering *l, const ApiFunction *api)
{
    HandleKind handle = api_result_handle(api);
    if (!handle)
        return l->unknown_type;
    const char *name = g_intern_string(api_handles[handle].type);
    IrType type = {
        TYPE_HANDLE,     name, name, l->unit->pointer_size, l->unit->pointer_size, .target = l->unknown_type,
        .handle = handle};
    return arena_copy(l->arena, &type, sizeof type);
}

static IrNode *call_node(Lowering *l, CXCursor cursor, Nodes children)
{
    IrNode *node = with_children(l, node_at(l, IR_CALL, cursor), children.items, children.count);
    const IrFunction *function = ir_callee(node);
    if (function && !function->is_lambda &&
        (function->result->kind == TYPE_UNKNOWN || node->type->kind == TYPE_UNKNOWN))
        node->type = without_reference(function->result);
    const ApiFunction *api =
        api_called(l, children.items[0], children.count > 1 && children.items[1]->type->kind == TYPE_HANDLE);
    if (api && api_param_count(api) == children.count - 1)
        node->api = api;
    if (node->api && node->type->kind == TYPE_UNKNOWN)
        node->type = api_result_type(l, node->api);
    return node;
}

static IrNode *function_node(Lowering *l, const IrFunction *function, Span span)
{
    IrNode *node = node_new(l, IR_FUNCTION, l->unknown_type, span);
    node->function = function;
    return node;
}

static IrNode *object_of(Lowering *l, CXCursor member)
{
    // The numbers in `run<1, 2>` are among the operands too.
    Cursors operands = operands_of(l, member);
    if (operands.count && !is_arithmetic(type_of_cursor(l, operands.items[0])))
        return lower(l, operands.items[0]);
    IrNode *self = this_node(l, span_of(l, member));
    self->is_implicit = true;
    return self;
}

static IrNode *lower_method_call(Lowering *l, CXCursor cursor, CXCursor method, CXCursor first)
{
    CXCursor record = clang_getCursorSemanticParent(method);
    bool is_named =
        first.kind == CXCursor_MemberRefExpr && clang_equalCursors(clang_getCursorReferenced(first), method);
    Nodes children = {0};
    LIST_PUSH(&l->scratch, &children, NULL);
    if (is_named)
        LIST_PUSH(&l->scratch, &children, object_of(l, first));
    lower_arguments(l, cursor, method, &children);
    if (children.count < 2)
        return lower_unknown(l, cursor);

    const IrType *owner = type_of_cursor(l, record);
    if (method.kind == CXCursor_ConversionFunction && owner->kind != TYPE_RECORD && is_record_cursor(record))
        return (IrNode *)children.items[1]; // of a lambda to a pointer, or of a placeholder to anything
    if (is_closure(record))
        return call_node(l, cursor, (Nodes){children.items + 1, children.count - 1});
    if (owner->kind == TYPE_UNKNOWN && record.kind != CXCursor_ClassTemplate)
        return with_children(l, node_at(l, IR_UNKNOWN, cursor), children.items + 1, children.count - 1);
    children.items[1] = as_base(l, children.items[1], owner);
    if (clang_CXXMethod_isDefaulted(method) && children.count == 3 &&
        g_str_equal(name_of(method), "operator=")) {
        IrNode *node = node_new(l, IR_ASSIGN, children.items[1]->type, span_of(l, cursor));
        return WITH(l, node, children.items[1], children.items[2]);
    }
    Span name = is_named ? name_span_of(l, first, name_of(method)) : span_of(l, cursor);
    children.items[0] = function_node(l, function_of(l, method), name);
    IrNode *node = call_node(l, cursor, children);
    node->is_qualified = is_named && !clang_Cursor_isDynamicCall(cursor) && ir_callee(node)->is_virtual;
    return node;
}

// The name that a lookup left open, and its one candidate with so many parameters, if there is just one.
static const IrFunction *resolve(Lowering *l, CXCursor callee, uint32_t argument_count)
{
    CXCursor set = clang_getCursorReferenced(callee), only = set, any = set;
    unsigned fitting = is_function_cursor(set);
    for (unsigned i = 0; i < clang_getNumOverloadedDecls(set); i++) {
        any = clang_getOverloadedDecl(set, i);
        int count = clang_Cursor_getNumArguments(any);
        if (count == (int)argument_count || (count >= 0 && clang_Cursor_isVariadic(any))) {
            only = any;
            fitting++;
        } else if (count < 0 || count > (int)argument_count) {
            fitting += 2; // a template, or default arguments
        }
    }
    int param_count = clang_Cursor_getNumArguments(only);
    if (fitting == 1 && (param_count == (int)argument_count || clang_Cursor_isVariadic(only) ||
                         clang_getCursorType(only).kind == CXType_FunctionNoProto))
        return function_of(l, only);

    if (!clang_isDeclaration(any.kind)) {
        const char *name = slice_name(text_peek(spelled_text(l, callee)));
        return api_find(name) ? guessed_function(l, name, FUNCTION_PLAIN, argument_count) : NULL;
    }
    // Its overloads differ only in how the value is given.
    const char *name = qualified_name_of(any);
    if (!g_str_equal(name, "cl::Kernel::setArg"))
        return NULL;
    IrFunction *function = (IrFunction *)guessed_function(l, name, FUNCTION_METHOD, argument_count + 1);
    function->is_library = true;
    return function;
}

// The compiler leaves out an argument that it can make no sense of, and another overload may then fit.
static bool has_lost_arguments(Lowering *l, Span call, Cursors operands)
{
    if (call.in_macro)
        return false;
    CodeText text = text_in(l, (Span){call.file, span_of(l, operands.items[0]).end, call.end});
    uint32_t commas = 0;
    int depth = 0;
    for (Slice token; (token = text_token(&text)).length; depth += bracket_step(token))
        commas += depth == 1 && slice_is(token, ",");
    return commas && commas >= operands.count - 1;
}

// The operands are the callee and the arguments, as written.
IrNode *lower_unresolved_call(Lowering *l, CXCursor cursor, Cursors operands)
{
    CXCursor callee = without_wrappers(l, operands.items[0]);
    enum CXCursorKind named = clang_getCursorReferenced(callee).kind;
    bool is_pointer = named == CXCursor_VarDecl || named == CXCursor_ParmDecl ||
                      named == CXCursor_FieldDecl ||
                      (callee.kind != CXCursor_DeclRefExpr && callee.kind != CXCursor_MemberRefExpr);
    const IrFunction *function = is_pointer ? NULL : resolve(l, callee, operands.count - 1);
    if (function && function->kind != FUNCTION_PLAIN && has_lost_arguments(l, span_of(l, cursor), operands))
        function = NULL;
    Nodes children = {0};
    LIST_PUSH(&l->scratch, &children,
              function ? function_node(l, function, span_of(l, callee)) : lower(l, operands.items[0]));
    if (function && function->kind != FUNCTION_PLAIN)
        LIST_PUSH(&l->scratch, &children, object_of(l, callee));
    for (uint32_t i = 1; i < operands.count; i++)
        LIST_PUSH(&l->scratch, &children, lower(l, operands.items[i]));
    IrNode *node = call_node(l, cursor, children);
    if (!function && !node->api) {
        node->kind = IR_UNKNOWN;
        l->unknown_count++;
    }
    return node;
}

IrNode *lower_call(Lowering *l, CXCursor cursor)
{
    CXCursor callee = clang_getCursorReferenced(cursor);
    int argument_count = clang_Cursor_getNumArguments(cursor);
    Cursors operands = operands_of(l, cursor);
    if (callee.kind == CXCursor_Constructor)
        return lower_construction(l, cursor, callee);
    if (argument_count < 0 || !operands.count)
        return recover_kernel(l, lower_unknown(l, cursor), type_of_cursor(l, cursor));
    if (argument_count == 1 && operands.count == 1)
        return lower(l, operands.items[0]); // a copy that may be elided
    if (clang_getCursorType(cursor).kind == CXType_Dependent)
        return lower_unresolved_call(l, cursor, operands);

    // In `f()()`, libclang takes `f` for the callee of both.
    CXCursor first = without_wrappers(l, operands.items[0]);
    bool is_operator = is_function_cursor(callee) && argument_count &&
                       clang_equalRanges(clang_getCursorExtent(clang_Cursor_getArgument(cursor, 0)),
                                         clang_getCursorExtent(operands.items[0]));
    bool is_direct = is_function_cursor(callee) && (is_operator || first.kind != CXCursor_CallExpr);
    if (is_direct && callee.kind != CXCursor_FunctionDecl && !clang_CXXMethod_isStatic(callee))
        return lower_method_call(l, cursor, callee, is_operator ? clang_getNullCursor() : first);

    Nodes children = {0};
    LIST_PUSH(&l->scratch, &children,
              is_direct ? function_node(l, function_of(l, callee), span_of(l, operands.items[is_operator]))
                        : lower(l, operands.items[0]));
    lower_arguments(l, cursor, callee, &children);
    return call_node(l, cursor, children);
}
