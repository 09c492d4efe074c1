// Reads a kernel's parameters, and keeps only what every build of it would agree on.
#include "kernel/body/usage.h"
#include "kernel/parse/parameter.h"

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
    const Outline *outline;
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
            param->kind =
                plain_kind(rivalry->outline, theirs, their_end) == param->kind ? param->kind : PARAM_UNKNOWN;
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

bool compilation_has_error_in_head(const Compilation *compilation, const IrFunction *kernel)
{
    TokenRange head = head_of(compilation, kernel);
    while (head.begin < head.end && !head.begin->is_faulty)
        head.begin++;
    return head.begin < head.end;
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
    Rivalry rivalry = {&compilation->outline, &compilation->doubts, head.begin, params, kernel->param_count};
    if (head.begin->in_doubtful_branch &&
        outline_find(&compilation->outline, kernel->name, contradicts, &rivalry))
        return NULL;

    Signature *signature = ARENA_NEW(arena, Signature);
    *signature = (Signature){kernel->name,        listing_origin(compilation->listing, kernel->span),
                             kernel->param_count, params,
                             .function = kernel,  .listing = compilation->listing};
    for (const Token *token = head.begin; token < head.end; token++)
        signature->is_switched |= token->kind == LEXEME_DIRECTIVE;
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

bool signatures_are_alike(const Signature *a, const Signature *b)
{
    for (uint32_t i = 0; i < MIN(a->param_count, b->param_count); i++)
        if (a->params[i].kind != b->params[i].kind ||
            (a->params[i].kind == PARAM_VALUE && a->params[i].data != b->params[i].data &&
             !are_one_type(a->params[i].data, b->params[i].data)))
            return false;
    return a->param_count == b->param_count;
}

const Signature *signature_merge(Arena *arena, const Signature *const *all, uint32_t count)
{
    Signature merged = *all[0];
    uint32_t fewest = merged.param_count;
    for (uint32_t i = 1; i < count; i++) {
        merged = all[i]->param_count > merged.param_count ? *all[i] : merged;
        fewest = MIN(fewest, all[i]->param_count);
    }
    Param *params = arena_copy(arena, merged.params, merged.param_count * sizeof *params);
    for (const Signature *const *each = all; each < all + count; each++) {
        for (uint32_t i = 0; i < (*each)->param_count; i++) {
            const Param *other = &(*each)->params[i];
            if (params[i].kind == other->kind && are_one_type(params[i].data, other->data))
                continue;
            params[i].data = NULL;
            if (params[i].kind != other->kind)
                params[i].kind = PARAM_UNKNOWN;
        }
        merged.name = (*each)->name == merged.name ? merged.name : NULL;
        if (memcmp(merged.required_group_size, (*each)->required_group_size,
                   sizeof merged.required_group_size) != 0)
            memset(merged.required_group_size, 0, sizeof merged.required_group_size);
    }
    merged.params = params;
    merged.optional_count = merged.param_count - fewest;
    merged.usage = NULL;
    return arena_copy(arena, &merged, sizeof merged);
}

bool signature_is_complete(const Signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (!signature->params[i].data)
            return false;
    return true;
}
