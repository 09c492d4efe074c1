// Expansion follows Prosser's algorithm: each token carries the set of macros that may not expand it again.
#include "sanitizer/service/macros.h"

enum { MAX_TOKENS = 1 << 24, MAX_NESTING = 1000 };

typedef struct Hidden {
    const char *name;
    const struct Hidden *next;
} Hidden;

typedef struct {
    bool takes_arguments, is_variadic;
    LIST(const char *) params;
    const PpToken *body;
} Macro;

typedef struct {
    PpToken *written, *expanded; // the second on first need
} MacroArgument;

// A use of a macro that is being replaced.
typedef struct {
    const Macro *macro;
    MacroArgument *arguments;
    Origin origin;
    const Hidden *hidden;
    PpToken head, *last;
} Expansion;

void macros_fail(Macros *macros, const PpToken *at, const char *message)
{
    if (macros->error)
        return;
    macros->error = message;
    macros->error_origin = at->origin;
}

static PpToken *copy_token(Macros *macros, const PpToken *token)
{
    if (++macros->tokens_made > MAX_TOKENS)
        macros_fail(macros, token, "its macros expand to more than 16 million tokens");
    return arena_copy(macros->arena, token, sizeof *token);
}

static PpToken *end_token(Macros *macros, const PpToken *near)
{
    return copy_token(macros, &(PpToken){.text = "", .origin = near->origin, .starts_line = true});
}

PpToken *pp_copy_range(Macros *macros, const PpToken *begin, const PpToken *end)
{
    PpToken head, *last = &head;
    for (; begin != end; begin = begin->next)
        last = last->next = copy_token(macros, begin);
    last->next = end_token(macros, begin);
    return head.next;
}

const char *pp_spell(Arena *arena, const PpToken *list)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const PpToken *token = list; token->kind != PP_END; token = token->next)
        g_string_append_printf(text, "%s%s", token != list && token->follows_space ? " " : "", token->text);
    return arena_strndup(arena, text->str, text->len);
}

void macros_define(Macros *macros, PpToken *line)
{
    if (line->kind != PP_NAME) {
        macros_fail(macros, line, "a #define has no name");
        return;
    }
    Macro *macro = ARENA_NEW(macros->arena, Macro);
    PpToken *token = line->next;
    macro->takes_arguments = pp_is(token, "(") && !token->follows_space;
    for (; macro->takes_arguments && token->kind != PP_END && !pp_is(token, ")"); token = token->next) {
        macro->is_variadic |= pp_is(token->next, "...");
        if (token->kind == PP_NAME)
            LIST_PUSH(macros->arena, &macro->params, token->text);
        else if (pp_is(token->next, "..."))
            LIST_PUSH(macros->arena, &macro->params, g_intern_string("__VA_ARGS__"));
    }
    macro->body = macro->takes_arguments && token->kind != PP_END ? token->next : token;
    g_hash_table_insert(macros->by_name, (void *)line->text, macro);
}

static bool is_hidden(const Hidden *set, const char *name)
{
    while (set && set->name != name)
        set = set->next;
    return set;
}

static const Hidden *hide(Macros *macros, const Hidden *set, const char *name)
{
    return is_hidden(set, name) ? set : arena_copy(macros->arena, &(Hidden){name, set}, sizeof *set);
}

// Gives the closing parenthesis, or NULL.
static PpToken *read_arguments(Macros *macros, Expansion *use, PpToken *opening)
{
    uint32_t wanted = use->macro->params.count, count = 0;
    use->arguments = ARENA_ARRAY(macros->arena, MacroArgument, wanted + 1);
    PpToken *first = opening->next, *token = first;
    for (int depth = 0; token->kind != PP_END && count < MAX(wanted, 1); token = token->next) {
        if (token->starts_line && pp_is(token, "#"))
            return NULL;
        bool takes_the_rest = use->macro->is_variadic && count + 1 == wanted;
        if (depth > 0 || !(pp_is(token, ")") || (pp_is(token, ",") && !takes_the_rest))) {
            depth += pp_is(token, "(") - pp_is(token, ")");
            continue;
        }
        use->arguments[count++].written = pp_copy_range(macros, first, token);
        first = token->next;
        if (!pp_is(token, ")"))
            continue;
        if (use->macro->is_variadic && count < wanted)
            use->arguments[count++].written = end_token(macros, token);
        return count >= wanted ? token : NULL;
    }
    return NULL;
}

static MacroArgument *argument_for(const Expansion *use, const PpToken *token)
{
    for (uint32_t i = 0; use->arguments && i < use->macro->params.count; i++)
        if (use->macro->params.items[i] == token->text)
            return &use->arguments[i];
    return NULL;
}

// A token of the body stands where the macro is used. One of an argument keeps its own place.
static void append(Macros *macros, Expansion *use, const PpToken *token, bool is_from_body)
{
    PpToken *copy = use->last = use->last->next = copy_token(macros, token);
    copy->starts_line = false;
    copy->hidden = use->hidden;
    for (const Hidden *own = token->hidden; own; own = own->next)
        copy->hidden = hide(macros, copy->hidden, own->name);
    if (is_from_body)
        copy->origin = use->origin;
}

static const char *quoted(Macros *macros, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    return arena_printf(macros->arena, "\"%s\"", escaped->str);
}

static void paste(Macros *macros, PpToken *left, const PpToken *right)
{
    const char *text = arena_printf(macros->arena, "%s%s", left->text, right->text);
    const PpToken *joined = pp_tokenize(macros->arena, NULL, text);
    left->kind = joined->kind == PP_END ? PP_MARK : joined->kind;
    left->text = g_intern_string(text);
}

static void substitute(Macros *macros, Expansion *use)
{
    bool has_left = false; // the operand before a ## has tokens
    for (const PpToken *token = use->macro->body; token->kind != PP_END && !macros->error;
         token = token->next) {
        bool is_pasted = pp_is(token, "##") && token->next->kind != PP_END;
        if (is_pasted)
            token = token->next;
        bool follows_space = token->follows_space;
        MacroArgument *argument = argument_for(use, token);
        const PpToken *operand = token, *end = token->next;
        if (pp_is(token, "#") && argument_for(use, token->next)) {
            token = token->next;
            const char *text = pp_spell(macros->arena, argument_for(use, token)->written);
            operand = pp_tokenize(macros->arena, NULL, quoted(macros, text));
        } else if (argument && (is_pasted || pp_is(token->next, "##"))) {
            operand = argument->written;
        } else if (argument) {
            if (!argument->expanded)
                argument->expanded = macros_expand_all(macros, argument->written);
            operand = argument->expanded;
        }

        bool is_empty = operand->kind == PP_END;
        if (is_pasted && has_left && argument && use->macro->is_variadic && pp_is(use->last, ",")) {
            use->last->text = is_empty ? "" : use->last->text; // GNU's ", ## __VA_ARGS__"
        } else if (is_pasted && has_left && !is_empty) {
            paste(macros, use->last, operand);
            operand = operand->next;
        }
        for (const PpToken *first = operand; operand != end && operand->kind != PP_END;
             operand = operand->next) {
            append(macros, use, operand, !argument);
            if (operand == first)
                use->last->follows_space = follows_space;
        }
        has_left = !is_empty || (is_pasted && has_left);
    }
}

static bool expand_built_in(Macros *macros, PpToken *token)
{
    if (pp_is(token, "__LINE__")) {
        token->kind = PP_NUMBER;
        token->text = arena_printf(macros->arena, "%u", token->origin.line);
    }
    return token->kind != PP_NAME;
}

bool macros_expand_first(Macros *macros, PpToken **list)
{
    PpToken *name = *list, *last = name;
    if (name->kind != PP_NAME || macros->error || expand_built_in(macros, name))
        return false;
    const Macro *macro = g_hash_table_lookup(macros->by_name, name->text);
    if (!macro || is_hidden(name->hidden, name->text) || (macro->takes_arguments && !pp_is(name->next, "(")))
        return false;
    Expansion use = {macro, .origin = name->origin, .hidden = name->hidden, .head.text = "",
                     .last = &use.head};
    if (macro->takes_arguments) {
        if (!(last = read_arguments(macros, &use, name->next))) {
            macros_fail(macros, name, "a macro's arguments do not fit it, or hold a directive");
            return false;
        }
        use.hidden = NULL;
        for (const Hidden *both = name->hidden; both; both = both->next)
            if (is_hidden(last->hidden, both->name))
                use.hidden = hide(macros, use.hidden, both->name);
        if (last->origin.file == name->origin.file)
            use.origin.end = MAX(use.origin.end, last->origin.end);
    }
    use.hidden = hide(macros, use.hidden, name->text);
    substitute(macros, &use);
    if (use.head.next)
        use.head.next->follows_space = name->follows_space;
    use.last->next = last->next;
    *list = use.head.next;
    return true;
}

PpToken *macros_expand_all(Macros *macros, const PpToken *list)
{
    const PpToken *end = list;
    while (end->kind != PP_END)
        end = end->next;
    PpToken *head = pp_copy_range(macros, list, end);
    if (++macros->depth > MAX_NESTING)
        macros_fail(macros, list, "its macros are nested more than 1,000 deep");
    for (PpToken **link = &head; (*link)->kind != PP_END;)
        if (!macros_expand_first(macros, link))
            link = &(*link)->next;
    macros->depth--;
    return head;
}
