// A switch is tested by an #if among the parameters or around the kernel, or around the #define of a macro
// that is used in one of those places.
#include "kernel/parse/switches.h"

#include "kernel/locate/pattern.h"

enum { MOST_VALUES = 16 };

// It is undefined, or has one of the values.
typedef struct {
    const char *name;
    int64_t values[MOST_VALUES];
    unsigned value_count;
    bool is_in_head; // as a type, say, which a number would not do for
} Switch;

typedef struct {
    const Compilation *compilation;
    Arena arena;
    LIST(Switch) switches;
    GHashTable *followed; // the macros whose definitions have been looked at
    bool is_hopeless;     // a test has more outcomes than we can list
} Search;

static Switch *find_switch(const Search *search, const char *name)
{
    for (uint32_t i = 0; i < search->switches.count; i++)
        if (search->switches.items[i].name == name)
            return &search->switches.items[i];
    return NULL;
}

static void add_value(Search *search, const char *name, int64_t value)
{
    Switch *found = find_switch(search, name);
    if (!found) {
        LIST_PUSH(&search->arena, &search->switches, (Switch){name});
        found = &search->switches.items[search->switches.count - 1];
    }
    for (unsigned i = 0; i < found->value_count; i++)
        if (found->values[i] == value)
            return;
    if (found->value_count < MOST_VALUES)
        found->values[found->value_count++] = value;
    else
        search->is_hopeless = true;
}

static bool is_logical(const Token *token)
{
    return token->kind != LEXEME_MARK || strchr("()", token->mark) ||
           (strchr("&|", token->mark) && (token[1].mark == token->mark || token[-1].mark == token->mark)) ||
           (token->mark == '!' && token[1].mark != '=');
}

// The macro stands alone, or is compared with a number. With a default, leaving it out may not fail the test.
static void add_switch(Search *search, const Token *macro, bool has_default)
{
    const Token *number = macro + 1;
    while (number->mark && strchr("=!<>", number->mark))
        number++;
    if (!is_logical(macro - 1) ||
        (number == macro + 1 ? !is_logical(number) : number->kind != LEXEME_LITERAL)) {
        search->is_hopeless = true;
    } else if (number == macro + 1) {
        add_value(search, macro->name, 1);
        add_value(search, macro->name, !has_default);
    } else {
        int64_t value = g_ascii_strtoll(number->name, NULL, 0);
        add_value(search, macro->name, value);
        if (value < INT64_MAX && (value == 0 || has_default || strchr("<>", macro[1].mark)))
            add_value(search, macro->name, value + 1);
    }
}

static bool follow_definitions(Search *search, const char *macro);

static bool is_definition(const Token *token, G_GNUC_UNUSED const void *data)
{
    return token[-1].kind == LEXEME_DIRECTIVE && token_is(token - 1, "define");
}

static void add_tested(Search *search, const Token *directive)
{
    const Doubts *doubts = &search->compilation->doubts;
    for (const Token *token = directive + 1; token->kind != LEXEME_DIRECTIVE_END; token++) {
        if (token->kind != LEXEME_NAME || token_is(token, "defined") ||
            follow_definitions(search, token->name))
            continue;
        if (!g_hash_table_contains(doubts->defined, token->name) ||
            (doubt_of_name(doubts, token->name) && !asks_if_defined(directive, token)))
            add_switch(search, token,
                       !asks_if_defined(directive, token) &&
                           outline_find(&search->compilation->outline, token->name, is_definition, NULL));
    }
}

// The tests of all the branches that lead to the token. False where one of them gives `macro` its default.
static bool add_enclosing(Search *search, const Token *token, const char *macro)
{
    bool is_own = true;
    // A file's first token is not in doubt, so this stops there at the latest.
    for (int closed = 0;
         token->in_doubtful_branch || (token->kind == LEXEME_DIRECTIVE && token[1].in_doubtful_branch);
         token--) {
        if (token->kind != LEXEME_DIRECTIVE)
            continue;
        closed += token_is(token, "endif");
        if (closed == 0 && opens_branch(token)) {
            is_own &= !token_is(token, "ifndef") || token[1].name != macro;
            add_tested(search, token);
        }
        closed -= closed > 0 && g_str_has_prefix(token->name, "if");
    }
    return is_own;
}

typedef struct {
    Search *search;
    bool is_defined, has_default;
} Definitions;

static bool add_definition(const Token *token, const void *data)
{
    Definitions *definitions = (Definitions *)data;
    if (!is_definition(token, NULL))
        return false;
    definitions->is_defined = true;
    definitions->has_default |= !add_enclosing(definitions->search, token, token->name);
    for (const Token *used = token + 1; used->kind != LEXEME_DIRECTIVE_END; used++)
        if (used->kind == LEXEME_NAME &&
            doubt_of_name(&definitions->search->compilation->doubts, used->name) == DOUBT_SHAPE)
            follow_definitions(definitions->search, used->name);
    return false;
}

// Whether the source decides the macro by itself, and not the options.
static bool follow_definitions(Search *search, const char *macro)
{
    void *is_own;
    if (g_hash_table_lookup_extended(search->followed, macro, NULL, &is_own))
        return is_own;
    g_hash_table_insert(search->followed, (void *)macro, search);
    Definitions definitions = {search};
    outline_find(&search->compilation->outline, macro, add_definition, &definitions);
    is_own = definitions.is_defined && !definitions.has_default ? search : NULL;
    g_hash_table_insert(search->followed, (void *)macro, is_own);
    return is_own;
}

static void add_settings(GPtrArray *settings, const Search *search, uint64_t count)
{
    for (uint64_t setting = 0; setting < count; setting++) {
        GString *options = g_string_new(NULL);
        uint64_t rest = setting;
        for (uint32_t i = 0; i < search->switches.count; i++) {
            const Switch *each = &search->switches.items[i];
            unsigned choice = rest % (each->value_count + 1);
            rest /= each->value_count + 1;
            if (choice && each->is_in_head)
                g_string_append_printf(options, " -D%s=%c", each->name, GAP);
            else if (choice)
                g_string_append_printf(options, " -D%s=%" G_GINT64_FORMAT, each->name,
                                       each->values[choice - 1]);
            else
                g_string_append_printf(options, " -U%s", each->name);
        }
        g_ptr_array_add(settings, g_string_free(options, false));
    }
}

GPtrArray *parameter_settings(const Compilation *compilation, const Token *name, unsigned most)
{
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    Search search = {compilation, .followed = followed};
    add_enclosing(&search, name, NULL);
    bool in_directive = false;
    for (const Token *token = name; token->kind && token->mark != '{' && token->mark != ';'; token++) {
        in_directive =
            token->kind == LEXEME_DIRECTIVE || (in_directive && token->kind != LEXEME_DIRECTIVE_END);
        Switch *used = token->kind == LEXEME_NAME && !in_directive ? find_switch(&search, token->name) : NULL;
        if (used)
            used->is_in_head = true;
        if (token->kind == LEXEME_NAME && doubt_of_name(&compilation->doubts, token->name) == DOUBT_SHAPE)
            follow_definitions(&search, token->name);
        else if (token->kind == LEXEME_DIRECTIVE && opens_branch(token) && token[1].in_doubtful_branch)
            add_tested(&search, token);
    }
    uint64_t count = 1;
    for (uint32_t i = 0; i < search.switches.count && count <= most; i++)
        count *= search.switches.items[i].value_count + 1;
    GPtrArray *settings = g_ptr_array_new_with_free_func(g_free);
    if (count > 1 && count <= most && !search.is_hopeless)
        add_settings(settings, &search, count);
    arena_clear(&search.arena);
    return settings;
}
