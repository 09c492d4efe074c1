// Lowers sizeof. libclang gives its value but not a type that it measures, which is read from the text.
#include "frontend/lower.h"

enum { MAX_MACRO_DEPTH = 4 };

typedef struct {
    GString *keywords; // "unsigned long"
    unsigned stars;
    const char *name; // the last word that is no keyword
    bool is_unsigned, is_odd;
} TypeText;

static void read_type(Lowering *l, CodeText *text, TypeText *type, unsigned depth)
{
    static const char *const keywords[] = {"char",   "short", "int",  "long", "float",
                                           "double", "void",  "bool", NULL};
    for (Slice token; (token = text_token(text)).length && !slice_is(token, ")");) {
        const char *value = slice_is_word(token) ? g_hash_table_lookup(l->macros, slice_name(token)) : NULL;
        if (value && depth < MAX_MACRO_DEPTH)
            read_type(l, &(CodeText){value, value + strlen(value)}, type, depth + 1);
        else if (slice_among(token, keywords) && !(type->keywords->len && slice_is(token, "int")))
            g_string_append_printf(type->keywords, "%s%.*s", type->keywords->len ? " " : "",
                                   (int)token.length, token.text);
        else if (slice_is_word(token) && !slice_is(token, "const"))
            type->name = slice_name(token);
        type->stars += slice_is(token, "*");
        type->is_unsigned |= slice_is(token, "unsigned");
        type->is_odd |= bracket_step(token) || slice_is(token, "<");
        if (bracket_step(token) > 0)
            text_close_group(text);
    }
}

static const IrType *builtin_type(Lowering *l, const TypeText *text, uint64_t size)
{
    const char *words = text->keywords->len ? text->keywords->str : text->is_unsigned ? "int" : NULL;
    if (!words)
        return l->unknown_type;
    if (g_str_equal(words, "void"))
        return l->void_type;
    IrType type = {TYPE_INT, .size = size, .alignment = size, .is_signed = !text->is_unsigned};
    if (g_str_equal(words, "bool"))
        type.kind = TYPE_BOOL;
    else if (g_str_equal(words, "float") || g_str_has_suffix(words, "double"))
        type.kind = TYPE_FLOAT;
    type.name = type.spelling =
        g_intern_string(arena_printf(&l->scratch, "%s%s", text->is_unsigned ? "unsigned " : "", words));
    return arena_copy(l->arena, &type, sizeof type);
}

// What a parameter of the template stands for in its instance `owner`, a function or a class; or NULL.
static const IrType *template_argument(Lowering *l, CXCursor owner, const char *name)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(owner);
    Cursors parameters = clang_Cursor_isNull(pattern) ? (Cursors){0} : children_of(l, pattern);
    if (is_function_cursor(owner))
        owner.kind = CXCursor_FunctionDecl; // libclang answers for no other kind of function
    for (uint32_t i = 0; i < parameters.count; i++)
        if (parameters.items[i].kind == CXCursor_TemplateTypeParameter &&
            name_of(parameters.items[i]) == name)
            return without_reference(type_of(l, clang_Cursor_getTemplateArgumentType(owner, i)));
    return NULL;
}

static const IrType *named_parameter(Lowering *l, const char *name)
{
    if (!name || !l->scope || !is_function_cursor(l->scope->cursor))
        return NULL;
    const IrType *type = template_argument(l, l->scope->cursor, name);
    CXCursor class = clang_getCursorSemanticParent(l->scope->cursor);
    if (!type)
        type = template_argument(l, class, name);
    // The template's own method stands in for that of an instance.
    Cursors parameters =
        class.kind == CXCursor_ClassTemplate && l->scope->self ? children_of(l, class) : (Cursors){0};
    const IrType *instance = parameters.count ? l->scope->self->type->target : NULL;
    for (uint32_t i = 0; instance && !type && i < MIN(parameters.count, instance->argument_count); i++)
        type = name_of(parameters.items[i]) == name ? instance->arguments[i] : NULL;
    return type && type->size ? type : NULL;
}

// `text` follows the opening parenthesis.
static const IrType *written_type(Lowering *l, Cursors children, CodeText text, uint64_t size)
{
    g_autoptr(GString) keywords = g_string_new(NULL);
    TypeText written = {keywords};
    const char *start = text.at;
    read_type(l, &text, &written, 0);
    const IrType *type = NULL;
    for (uint32_t i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_TypeRef)
            type = type_of_cursor(l, children.items[i]);
    // A type whose layout is unknown has no size, whatever the compiler made of it.
    if (type && !type->size && !written.stars) {
        const IrType *argument = size || written.is_odd ? NULL : named_parameter(l, written.name);
        return argument ? argument : type;
    }
    if (!type)
        type = named_parameter(l, written.name);
    if (!type)
        type = builtin_type(l, &written, written.stars ? 0 : size);
    for (unsigned i = 0; i < written.stars; i++)
        type = pointer_to(l, type);
    if (type->size == size && !written.is_odd)
        return type;

    IrType sized = *l->unknown_type;
    sized.size = size;
    sized.spelling = arena_strndup(l->arena, start, MAX(text.at - 1 - start, 0));
    return arena_copy(l->arena, &sized, sizeof sized);
}

IrNode *lower_sizeof(Lowering *l, CXCursor cursor)
{
    int64_t value = 0;
    bool is_constant = evaluate_integer(cursor, &value);
    CodeText text = spelled_text(l, cursor);
    if (!text_accept(&text, "sizeof")) { // alignof, vec_step or noexcept
        IrNode *node = node_at(l, is_constant ? IR_INT : IR_UNKNOWN, cursor);
        node->integer = value;
        return node;
    }

    IrNode *node = node_at(l, IR_SIZEOF, cursor);
    Cursors children = children_of(l, cursor);
    // An expression that does not end the text is an array's length, or a template's argument.
    CXCursor last = children.count ? children.items[children.count - 1] : clang_getNullCursor();
    if (clang_isExpression(last.kind) &&
        clang_equalLocations(clang_getRangeEnd(clang_getCursorExtent(last)),
                             clang_getRangeEnd(clang_getCursorExtent(cursor)))) {
        IrNode *operand = lower(l, last);
        node->measured = operand->type;
        if (!is_constant || !operand->type->size || operand->type->size == (uint64_t)value)
            return WITH(l, node, operand);
    }
    text_accept(&text, "(");
    node->measured = written_type(l, children, text, value);
    return WITH(l, node, NULL);
}
