// Lowers the making of C++ objects, and writes out the member initializers that the compiler only implies.
#include "frontend/lower.h"
#include "query/types.h"

// A class that is only ever called through its base would otherwise have no methods in the unit.
static void use_virtual_methods(Lowering *l, CXCursor record)
{
    Cursors members = children_of(l, record);
    for (uint32_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_CXXMethod && clang_CXXMethod_isVirtual(members.items[i]))
            function_of(l, members.items[i]);
}

// A default constructor that the compiler wrote has a body where it has something to do.
static const IrFunction *constructor_of(Lowering *l, CXCursor constructor, const IrType *type)
{
    if (!clang_CXXMethod_isDefaulted(constructor))
        return function_of(l, constructor);
    CXCursor record = clang_getCursorSemanticParent(constructor);
    bool has_work = !type->is_library && clang_CXXConstructor_isDefaultConstructor(constructor) &&
                    !clang_isPODType(clang_getCursorType(record));
    return has_work ? function_of(l, constructor) : NULL;
}

IrNode *lower_construction(Lowering *l, CXCursor cursor, CXCursor constructor)
{
    Nodes arguments = {0};
    lower_arguments(l, cursor, constructor, &arguments);
    IrNode *node = node_at(l, IR_CONSTRUCT, cursor);
    const IrType *made = ir_element(node->type);
    // Vectors and lambdas are plain values here.
    if (made->kind != TYPE_RECORD && arguments.count == 1)
        return (IrNode *)arguments.items[0];
    if (made->kind == TYPE_UNKNOWN)
        node->kind = IR_UNKNOWN;
    else
        node->function = constructor_of(l, constructor, made);
    if (node->kind == IR_CONSTRUCT && !node->function && !arguments.count && !made->is_library &&
        !last_word(text_in(l, node->span))[0])
        node->kind = IR_INIT; // `Point()` is all zeros
    node->is_implicit = arguments.count && span_equal(arguments.items[0]->span, node->span);
    return with_children(l, node, arguments.items, arguments.count);
}

// The second argument in the text of a construction, where that is a plain string; else NULL.
static const IrNode *written_name(Lowering *l, Span span)
{
    CodeText text = text_in(l, span);
    Slice token = text_token(&text);
    while (token.length && bracket_step(token) <= 0)
        token = text_token(&text);
    while ((token = text_token(&text)).length && !slice_is(token, ",") && bracket_step(token) >= 0)
        if (bracket_step(token) > 0)
            text_close_group(&text);
    Slice name = slice_is(token, ",") ? text_token(&text) : (Slice){0};
    if (name.length < 2 || name.text[0] != '"' || memchr(name.text, '\\', name.length) ||
        !slice_among(text_peek(text), (const char *[]){",", ")", "}", NULL}))
        return NULL;
    span.end -= text.end - text.at;
    span.begin = span.end - name.length;
    const char *spelling = g_intern_string("char");
    IrType letter = {TYPE_INT, spelling, spelling, 1, 1, .is_signed = true};
    IrType array = {TYPE_ARRAY,
                    spelling,
                    spelling,
                    name.length - 1,
                    1,
                    name.length - 1,
                    arena_copy(l->arena, &letter, sizeof letter)};
    IrNode *node = node_new(l, IR_STRING, arena_copy(l->arena, &array, sizeof array), span);
    IrString string = {arena_strndup(l->arena, name.text + 1, name.length - 2), name.length - 2};
    node->string = arena_copy(l->arena, &string, sizeof string);
    return node;
}

IrNode *recover_kernel(Lowering *l, IrNode *unknown, const IrType *type)
{
    static const char *const parameters[] = {"this", "program", "name"};
    if (unknown->kind != IR_UNKNOWN || g_strcmp0(type->name, "cl::Kernel") != 0)
        return unknown;
    const IrNode *name = ir_child(unknown, 1);
    if (!name || (name->kind == IR_VAR && name->span.in_macro) ||
        (name->type->kind != TYPE_POINTER && name->type->kind != TYPE_ARRAY))
        name = written_name(l, unknown->span);
    if (!name)
        return unknown;
    IrFunction *constructor = (IrFunction *)guessed_function(l, g_intern_string("cl::Kernel::Kernel"),
                                                             FUNCTION_CONSTRUCTOR, G_N_ELEMENTS(parameters));
    constructor->is_library = true;
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        ((IrVar *)constructor->vars[i])->name = g_intern_string(parameters[i]);
    // All that it mentions may change, as a status does.
    IrNode *node = WITH(l, node_new(l, IR_CONSTRUCT, type, unknown->span), unknown, name);
    node->function = constructor;
    return node;
}

static IrNode *initialization(Lowering *l, const IrField *field, const IrNode *value, Span span)
{
    span.in_macro = true;
    IrNode *self = this_node(l, span);
    IrNode *target = field ? member_node(l, self, field, span)
                           : WITH(l, node_new(l, IR_DEREF, l->scope->self->type->target, span), self);
    if (field && is_unknown_base(field))
        target->type = value->type;
    IrNode *node = node_new(l, IR_ASSIGN, target->type, span);
    node->is_implicit = true;
    node->count = 2;
    node->children = arena_copy(l->arena, (const IrNode *[]){target, value}, 2 * sizeof(IrNode *));
    return node;
}

static const IrNode *default_construction(Lowering *l, CXType type, Span span)
{
    const IrType *made = type_of(l, type);
    if (made->kind != TYPE_RECORD || clang_isPODType(type))
        return NULL;
    IrNode *node = node_new(l, IR_CONSTRUCT, made, span);
    node->is_implicit = true;
    if (made->is_library)
        return node;
    CXCursor record = declaration_of(clang_getCanonicalType(type));
    Cursors members = members_of(l, record);
    bool has_constructors = false;
    for (uint32_t i = 0; i < members.count; i++) {
        CXCursor member = members.items[i];
        has_constructors |= member.kind == CXCursor_Constructor;
        // libclang does not show the constructors of a template's instance.
        if (clang_CXXConstructor_isDefaultConstructor(member) && !clang_Cursor_getNumArguments(member) &&
            !made->argument_count)
            node->function = function_of(l, member);
    }
    if (!has_constructors)
        node->function = implied_constructor(l, record);
    return node->function ? node : node_new(l, IR_UNKNOWN, made, span);
}

// In a template's instance, a base that depends on the arguments has no known type. NULL where none is left.
static const IrField *base_for(const IrType *record, const char *name, const IrNode *const *values)
{
    const IrField *found = NULL;
    for (uint32_t i = record->field_count; i-- > 0;) {
        const IrField *field = &record->fields[i];
        if (field->is_base && field->type->name == name)
            return field;
        found = is_unknown_base(field) && !values[i] ? field : found;
    }
    return found;
}

// Fills `values`, one for each field. Gives the call of another constructor, where this one delegates.
static const IrNode *lower_written(Lowering *l, CXCursor constructor, const IrType *record,
                                   const IrNode **values)
{
    Cursors children = children_of(l, constructor);
    for (uint32_t i = 1; i < children.count; i++) {
        if (!clang_isExpression(children.items[i].kind))
            continue;
        IrNode *value = lower(l, children.items[i]);
        bool is_member = children.items[i - 1].kind == CXCursor_MemberRef;
        const char *name = is_member ? name_of(children.items[i - 1]) : value->type->name;
        if (!is_member && name == record->name)
            return value;
        const IrField *field = is_member ? member_named(record, name) : base_for(record, name, values);
        if (field)
            values[field - record->fields] = value;
    }
    return NULL;
}

void lower_member_initializers(Lowering *l, CXCursor constructor, Nodes *statements)
{
    const IrType *record = l->scope->self->type->target;
    Span span = l->scope->function->span;
    bool is_implied = is_record_cursor(constructor);
    CXCursor declaration = is_implied ? constructor : clang_getCursorSemanticParent(constructor);
    use_virtual_methods(l, declaration);
    const IrNode **values = ARENA_ARRAY(&l->scratch, const IrNode *, record->field_count);
    const IrNode *delegate = is_implied ? NULL : lower_written(l, constructor, record, values);
    if (delegate) {
        LIST_PUSH(&l->scratch, statements, initialization(l, NULL, delegate, delegate->span));
        return;
    }

    Cursors parts = {0}, members = members_of(l, declaration);
    for (uint32_t i = 0; i < members.count; i++)
        if (members.items[i].kind == CXCursor_CXXBaseSpecifier)
            LIST_PUSH(&l->scratch, &parts, members.items[i]);
    Cursors fields = fields_of(l, clang_getCursorType(declaration));
    for (uint32_t i = 0; i < fields.count; i++)
        LIST_PUSH(&l->scratch, &parts, fields.items[i]);
    for (uint32_t i = 0; i < MIN(parts.count, record->field_count); i++) {
        const IrField *field = &record->fields[i];
        const IrNode *value = values[i];
        CXCursor initializer =
            value || field->is_base ? clang_getNullCursor() : field_initializer(l, parts.items[i], field);
        if (!clang_Cursor_isNull(initializer))
            value = lower(l, initializer);
        if (!value && !record->is_union)
            value = default_construction(l, clang_getCursorType(parts.items[i]), span);
        if (value)
            LIST_PUSH(&l->scratch, statements, initialization(l, field, value, value->span));
    }
}
