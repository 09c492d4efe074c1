// Reads a kernel's parameters, and keeps only what every build of it would agree on.
#include "kernel/body/usage.h"
#include "kernel/parse/compilation.h"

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

// The kind of a pointer whose tokens spell out its address space, whatever the macros among them mean.
static ParamKind plain_kind(const Token *begin, const Token *end)
{
    static const char *const of_buffers[] = {"__global", "global", "__constant", "constant", NULL};
    ParamKind kind = PARAM_UNKNOWN;
    for (const Token *token = begin; token < end; token++) {
        if (token->mark == '*')
            return kind;
        if (token_is(token, "__local") || token_is(token, "local"))
            kind = PARAM_LOCAL;
        else if (token->name && g_strv_contains(of_buffers, token->name))
            kind = PARAM_BUFFER;
    }
    return PARAM_UNKNOWN;
}

static Param read_param(const Compilation *compilation, const IrVar *var, bool is_macro_in_doubt)
{
    Param param = {var->name, kind_of(var->type), var->type,
                   .span = listing_origin(compilation->listing, var->span)};
    TokenRange range = outline_tokens(&compilation->outline, var->span);
    for (int depth = 0; range.begin > range.first + 1; range.begin--) {
        char mark = range.begin[-1].mark;
        depth += (mark == ')') - (mark == '(');
        if (depth < 0 || (depth == 0 && (mark == ',' || mark == ';')))
            break;
    }
    if (is_macro_in_doubt || doubt_of_tokens(&compilation->doubts, range.begin, range.end)) {
        if (var->span.in_macro || plain_kind(range.begin, range.end) != param.kind)
            param.kind = PARAM_UNKNOWN;
        return param;
    }
    const IrType *data = var->type->kind == TYPE_POINTER ? var->type->target : var->type;
    if (param.kind != PARAM_UNKNOWN && data->kind != TYPE_UNKNOWN)
        param.data = data;
    return param;
}

// The ',' or ')' that ends the parameter which begins here.
static const Token *param_end(const Token *token)
{
    for (int depth = 0; token->kind && (depth > 0 || (token->mark != ',' && token->mark != ')')); token++)
        depth += (token->mark == '(') - (token->mark == ')');
    return token;
}

static bool are_spelt_alike(const Token *a, const Token *a_end, const Token *b, const Token *b_end)
{
    while (a < a_end && b < b_end && a->name == b->name && a->mark == b->mark && a->kind != LEXEME_LITERAL)
        a++, b++;
    return a == a_end && b == b_end;
}

typedef struct {
    const Doubts *doubts;
    const Token *name;
    Param *params;
    uint32_t count;
    bool has_rival;
} Rivalry;

// Another branch of an #if may define the kernel too. Drops what the two do not agree on, and is true where
// they do not even have the same parameters.
static bool contradicts(const Token *name, const void *data)
{
    Rivalry *rivalry = (Rivalry *)data;
    if (name == rivalry->name || name[1].mark != '(' || (!token_is(name - 1, "void") && name[-1].mark != ')'))
        return false;
    rivalry->has_rival = true;
    const Token *ours = rivalry->name + 1, *theirs = name + 1;
    for (Param *param = rivalry->params; param < rivalry->params + rivalry->count; param++) {
        if (!ours->kind || !theirs->kind || ours->mark == ')' || theirs->mark == ')')
            return true;
        const Token *our_end = param_end(ours + 1), *their_end = param_end(theirs + 1);
        if (doubt_of_tokens(rivalry->doubts, theirs, their_end) == DOUBT_SHAPE)
            return true;
        if (!are_spelt_alike(ours, our_end, theirs, their_end)) {
            param->data = NULL;
            param->kind = plain_kind(theirs, their_end) == param->kind ? param->kind : PARAM_UNKNOWN;
        }
        ours = our_end;
        theirs = their_end;
    }
    return ours->mark != ')' || theirs->mark != ')';
}

// From the name to the parenthesis that closes the parameters; for a kernel that a macro writes, its use.
static TokenRange head_of(const Compilation *compilation, const IrFunction *kernel)
{
    TokenRange range = outline_tokens(&compilation->outline, kernel->span);
    if (!range.begin || range.end->mark != '(')
        return range;
    for (int depth = 0; range.end->kind && range.end->mark != '{';) {
        depth += (range.end->mark == '(') - (range.end->mark == ')');
        range.end++;
        if (depth == 0)
            break;
    }
    return range;
}

static bool are_attributes_in_doubt(const Compilation *compilation, TokenRange head)
{
    while (head.begin > head.first + 1 && head.begin[-1].mark != ';' && head.begin[-1].mark != '}')
        head.begin--;
    while (head.end->kind && head.end->mark != '{')
        head.end++;
    const Token *attribute = head.begin;
    while (attribute < head.end && !token_is(attribute, "reqd_work_group_size"))
        attribute++;
    if (attribute == head.end)
        return doubt_of_tokens(&compilation->doubts, head.begin, head.end);
    const Token *close = attribute;
    while (close < head.end && !(close->mark == ')' && close[1].mark == ')'))
        close++;
    return attribute->in_doubtful_branch || doubt_of_tokens(&compilation->doubts, attribute, close);
}

const Signature *signature_read(Arena *arena, const Compilation *compilation, const IrFunction *kernel)
{
    TokenRange head = head_of(compilation, kernel);
    if (!head.begin)
        return NULL;
    Doubt doubt = doubt_of_tokens(&compilation->doubts, head.begin, head.end);
    if (doubt == DOUBT_SHAPE || (head.begin->in_doubtful_branch && kernel->span.in_macro))
        return NULL;

    Param *params = ARENA_ARRAY(arena, Param, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        params[i] = read_param(compilation, kernel->vars[i], doubt && kernel->vars[i]->span.in_macro);
    Rivalry rivalry = {&compilation->doubts, head.begin, params, kernel->param_count};
    if (head.begin->in_doubtful_branch &&
        outline_find(&compilation->outline, kernel->name, contradicts, &rivalry))
        return NULL;

    Signature *signature = ARENA_NEW(arena, Signature);
    *signature = (Signature){kernel->name,        listing_origin(compilation->listing, kernel->span),
                             kernel->param_count, params,
                             .function = kernel,  .listing = compilation->listing};
    if (rivalry.has_rival)
        return signature;
    if (!are_attributes_in_doubt(compilation, head))
        memcpy(signature->required_group_size, kernel->required_group_size,
               sizeof kernel->required_group_size);
    // References, methods and constructors reach memory in ways that the walk of a body does not know.
    if (!compilation->is_cxx)
        signature->usage = usage_of(arena, compilation, signature);
    return signature;
}

static bool are_one_type(const IrType *a, const IrType *b)
{
    return a && b && a->kind == b->kind && a->name == b->name && a->size == b->size;
}

const Signature *signature_merge(Arena *arena, const Signature *a, const Signature *b)
{
    if (a == b)
        return a;
    if (a->param_count != b->param_count)
        return NULL;
    Param *params = arena_copy(arena, a->params, a->param_count * sizeof *params);
    for (uint32_t i = 0; i < a->param_count; i++) {
        const Param *other = &b->params[i];
        if (params[i].kind != other->kind && params[i].kind != PARAM_UNKNOWN && other->kind != PARAM_UNKNOWN)
            return NULL;
        if (are_one_type(params[i].data, other->data))
            continue;
        params[i].data = NULL;
        if (params[i].kind == PARAM_VALUE || other->kind == PARAM_UNKNOWN)
            params[i].kind = PARAM_UNKNOWN;
    }
    bool same_group_size =
        !a->required_group_size[0] ||
        memcmp(a->required_group_size, b->required_group_size, sizeof a->required_group_size) == 0;
    bool is_narrower =
        a->usage || memcmp(params, a->params, a->param_count * sizeof *params) != 0 || !same_group_size;
    if (!is_narrower)
        return a;
    Signature *merged = arena_copy(arena, a, sizeof *a);
    merged->params = params;
    merged->usage = NULL;
    if (!same_group_size)
        memset(merged->required_group_size, 0, sizeof merged->required_group_size);
    return merged;
}

bool signature_is_complete(const Signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (!signature->params[i].data)
            return false;
    return true;
}
