#include "kernel/parse/parameter.h"

static ParamKind kind_of(const IrType *type)
{
    switch (type->kind) {
    case TYPE_UNKNOWN:
        return PARAM_UNKNOWN;
    case TYPE_IMAGE:
        return PARAM_IMAGE;
    case TYPE_SAMPLER:
        return PARAM_SAMPLER;
    case TYPE_OPAQUE:
        return PARAM_OPAQUE;
    case TYPE_POINTER:
        if (type->target->space == SPACE_LOCAL)
            return PARAM_LOCAL;
        return type->target->space == SPACE_GLOBAL || type->target->space == SPACE_CONSTANT ? PARAM_BUFFER
                                                                                            : PARAM_UNKNOWN;
    default:
        return PARAM_VALUE;
    }
}

// What the tokens of a declaration say, however its macros are defined.
enum { SAYS_POINTER = 1, SAYS_BUFFER = 2, SAYS_LOCAL = 4, DEEPEST_MACRO = 4 };

typedef struct {
    const Outline *outline;
    unsigned depth, says;
    bool is_defined;
} Expansion;

static unsigned certain_words(const Outline *outline, const Token *begin, const Token *end, unsigned depth);

// That of a macro, or of a type.
static bool expand_definition(const Token *name, const void *data)
{
    Expansion *expansion = (Expansion *)data;
    const Token *begin = name, *end = name;
    if (name[-1].kind == LEXEME_DIRECTIVE && token_is(name - 1, "define")) {
        for (begin++; end->kind != LEXEME_DIRECTIVE_END;)
            end++;
    } else {
        while (begin[-1].kind == LEXEME_NAME || begin[-1].mark == '*')
            begin--;
        if (name[1].mark != ';' || !token_is(begin, "typedef"))
            return false;
    }
    expansion->says &= certain_words(expansion->outline, begin, end, expansion->depth + 1);
    expansion->is_defined = true;
    return !expansion->says;
}

static unsigned certain_words(const Outline *outline, const Token *begin, const Token *end, unsigned depth)
{
    static const char *const of_buffers[] = {"__global", "global", "__constant", "constant", NULL};
    unsigned says = 0;
    for (const Token *token = begin; token < end && !(says & SAYS_POINTER); token++) {
        Expansion expansion = {outline, depth, ~0U};
        if (token->mark == '*')
            says |= SAYS_POINTER;
        else if (token_is(token, "__local") || token_is(token, "local"))
            says |= SAYS_LOCAL;
        else if (token->name && g_strv_contains(of_buffers, token->name))
            says |= SAYS_BUFFER;
        else if (token->kind == LEXEME_NAME && depth < DEEPEST_MACRO)
            outline_find(outline, token->name, expand_definition, &expansion);
        says |= expansion.is_defined ? expansion.says : 0;
    }
    return says;
}

ParamKind plain_kind(const Outline *outline, const Token *begin, const Token *end)
{
    unsigned says = certain_words(outline, begin, end, 0);
    return says == (SAYS_POINTER | SAYS_BUFFER)  ? PARAM_BUFFER
           : says == (SAYS_POINTER | SAYS_LOCAL) ? PARAM_LOCAL
                                                 : PARAM_UNKNOWN;
}

// `name` is that of a parameter. In a macro's body, the macro's own name and parameters come before it.
static const Token *param_begin(const Token *name)
{
    const Token *begin = name;
    for (int depth = 0;; begin--) {
        char mark = begin[-1].mark;
        depth += (mark == ')') - (mark == '(');
        if (depth < 0 || mark == ';' || (depth == 0 && mark == ','))
            return begin;
        if (begin[-1].kind == LEXEME_DIRECTIVE && token_is(begin - 1, "define"))
            return begin + 1;
    }
}

// What the macros that declare a parameter of one name agree on.
typedef struct {
    const Compilation *compilation;
    const IrType *type;
    unsigned count;
    bool has_other_kind, has_other_type;
} Declarations;

static bool is_in_definition(const Token *token)
{
    while (token->kind && token->kind != LEXEME_DIRECTIVE && token->kind != LEXEME_DIRECTIVE_END)
        token++;
    return token->kind == LEXEME_DIRECTIVE_END;
}

// A type that is spelt with no macro, and so with no parameter of one, is the same in every build.
static bool spells_plainly(const Declarations *all, const Token *begin, const Token *name)
{
    const char *spelling = all->type->spelling;
    for (const Token *token = begin; token < name; token++)
        if (token->kind != LEXEME_NAME || doubt_of_name(&all->compilation->doubts, token->name) ||
            (!strstr(spelling, token->name) && !token_is(token, "__private") && !token_is(token, "private")))
            return false;
    return true;
}

static bool add_declaration(const Token *name, const void *data)
{
    Declarations *all = (Declarations *)data;
    bool ends_parameter = name[1].mark == ',' || name[1].mark == ')' || name[1].kind == LEXEME_DIRECTIVE_END;
    if (!ends_parameter || (name[-1].kind != LEXEME_NAME && name[-1].mark != '*') || !is_in_definition(name))
        return false;
    const Token *begin = param_begin(name);
    // It may be a factor, or all of a macro's body.
    if (begin >= name || (name[-1].mark == '*' && all->type->kind != TYPE_POINTER &&
                          !plain_kind(&all->compilation->outline, begin, name)))
        return false;
    all->count++;
    all->has_other_kind |= plain_kind(&all->compilation->outline, begin, name) != kind_of(all->type);
    all->has_other_type |= !spells_plainly(all, begin, name);
    return false;
}

Param read_param(const Compilation *compilation, const IrVar *var, bool is_macro_in_doubt)
{
    Param param = {var->name, kind_of(var->type), var->type,
                   .span = listing_origin(compilation->listing, var->span)};
    TokenRange range = outline_tokens(&compilation->outline, var->span);
    if (!range.begin)
        return (Param){var->name, PARAM_UNKNOWN, var->type, .span = param.span};
    const Token *begin = param_begin(range.begin);
    // The macro's arguments may give the type.
    for (int depth = 0; var->span.in_macro && range.end->kind && (depth > 0 || range.end->mark == '(');
         range.end++)
        depth += (range.end->mark == '(') - (range.end->mark == ')');
    if (is_macro_in_doubt || doubt_of_tokens(&compilation->doubts, begin, range.end)) {
        Declarations in_macros = {compilation, var->type};
        if (var->span.in_macro)
            outline_find(&compilation->outline, var->name, add_declaration, &in_macros);
        if (!in_macros.count || in_macros.has_other_type) {
            bool has_kind = var->span.in_macro
                                ? in_macros.count && !in_macros.has_other_kind
                                : plain_kind(&compilation->outline, begin, range.end) == param.kind;
            param.kind = has_kind ? param.kind : PARAM_UNKNOWN;
            return param;
        }
    }
    const IrType *data = var->type->kind == TYPE_POINTER ? var->type->target : var->type;
    if (param.kind != PARAM_UNKNOWN && data->kind != TYPE_UNKNOWN)
        param.data = data;
    return param;
}
