// Spreads doubt over the tokens of a program: from options to macros, to #if branches, to declarations.
#include "kernel/parse/doubt.h"

#include "kernel/locate/pattern.h"

enum { MAX_NESTING = 64, MAX_PASSES = 16 };

typedef struct {
    bool in_doubt;
    int depth; // of braces, at the #if
} Branch;

typedef struct {
    Doubts *doubts;
    GHashTable *settled; // macros that the source has certainly defined or undefined by now
    bool has_grown;
    Branch branches[MAX_NESTING]; // the first is the file itself
    int nesting, depth;
    bool in_function;
    const Token *declaration; // where the one at file scope began
} Pass;

void doubts_init(Doubts *doubts)
{
    *doubts = (Doubts){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
}

void doubts_clear(Doubts *doubts)
{
    g_hash_table_unref(doubts->names);
    g_hash_table_unref(doubts->defined);
}

void doubts_define(Doubts *doubts, const char *name)
{
    g_hash_table_add(doubts->defined, (void *)g_intern_string(name));
}

void doubts_suspect(Doubts *doubts, const char *name)
{
    g_hash_table_insert(doubts->names, (void *)g_intern_string(name), GUINT_TO_POINTER(DOUBT_MEANING));
}

Doubt doubt_of_name(const Doubts *doubts, const char *name)
{
    return strstr(name, GAP_NAME) ? DOUBT_SHAPE : GPOINTER_TO_UINT(g_hash_table_lookup(doubts->names, name));
}

bool opens_branch(const Token *directive)
{
    return g_str_has_prefix(directive->name, "if") || g_str_has_prefix(directive->name, "el");
}

Doubt doubt_of_tokens(const Doubts *doubts, const Token *begin, const Token *end)
{
    Doubt doubt = DOUBT_NONE;
    for (const Token *token = begin; token < end; token++) {
        if (token->kind == LEXEME_NAME)
            doubt = MAX(doubt, doubt_of_name(doubts, token->name));
        if (token->is_faulty ||
            (token->kind == LEXEME_DIRECTIVE && opens_branch(token) && token[1].in_doubtful_branch))
            return DOUBT_SHAPE;
    }
    return doubt;
}

const char *doubt_enabling_macro(const Doubts *doubts, const Token *token)
{
    bool in_else = false;
    // A file's first token is not in doubt, so this stops there at the latest.
    for (int closed = 0;
         token->in_doubtful_branch || (token->kind == LEXEME_DIRECTIVE && token[1].in_doubtful_branch);
         token--) {
        if (token->kind != LEXEME_DIRECTIVE)
            continue;
        closed += token_is(token, "endif");
        in_else |= closed == 0 && g_str_has_prefix(token->name, "el");
        if (!g_str_has_prefix(token->name, "if") || closed-- > 0)
            continue;
        const Token *macro = token_is(token + 1, "defined") ? token + 2 + (token[2].mark == '(') : token + 1;
        const Token *next = macro->kind == LEXEME_NAME ? macro + 1 + (macro[1].mark == ')') : NULL;
        bool is_plain = next && (next->kind == LEXEME_DIRECTIVE_END || next->mark == '|');
        if (is_plain && !in_else && !token_is(token, "ifndef") &&
            !g_hash_table_contains(doubts->defined, macro->name))
            return macro->name;
        closed = 0;
        in_else = false;
    }
    return NULL;
}

static void raise_doubt(Pass *pass, const char *name, Doubt doubt)
{
    if (doubt <= doubt_of_name(pass->doubts, name))
        return;
    g_hash_table_insert(pass->doubts->names, (void *)name, GUINT_TO_POINTER(doubt));
    pass->has_grown = true;
}

// Headers that host and kernel share tell the compilers apart by macros that every device treats alike.
static bool depends_on_device(const char *name, bool is_only_defined)
{
    static const char *const prefixes[] = {"__",         "cl_",     "CL_VERSION_", "FP_FAST_",
                                           "INTELFPGA_", "ALTERA_", NULL};
    if (strcmp(name, "__OPENCL_VERSION__") == 0 || strcmp(name, "__OPENCL_C_VERSION__") == 0)
        return !is_only_defined;
    if (strcmp(name, "__cplusplus") == 0 || g_str_has_prefix(name, "__CUDA") ||
        g_str_has_prefix(name, "__HIP") || g_str_has_prefix(name, "__NVCC") ||
        g_str_has_prefix(name, "__METAL"))
        return false;
    return has_any_prefix(name, prefixes);
}

bool asks_if_defined(const Token *directive, const Token *macro)
{
    return strstr(directive->name, "def") || token_is(macro - 1, "defined") ||
           (macro[-1].mark == '(' && token_is(macro - 2, "defined"));
}

static bool is_test_in_doubt(const Pass *pass, const Token *directive, const Token *token)
{
    if (asks_if_defined(directive, token) && g_hash_table_contains(pass->doubts->defined, token->name))
        return false;
    if (doubt_of_name(pass->doubts, token->name))
        return true;
    if (g_hash_table_contains(pass->settled, token->name) ||
        g_hash_table_contains(pass->doubts->defined, token->name))
        return false;
    if (g_str_has_prefix(token->name, "__") || !pass->doubts->is_open)
        return depends_on_device(token->name, asks_if_defined(directive, token));
    return true;
}

// "#ifndef NAME" and "#define NAME" as the first lines of a file, or with no value anywhere.
static bool is_include_guard(const Token *directive, const Token *end)
{
    return token_is(directive, "ifndef") && token_is(end + 1, "define") && end[2].name == directive[1].name &&
           (end[3].kind == LEXEME_DIRECTIVE_END ||
            (end[2].name && strstr(end[2].name, "_H") && directive[-1].offset == 0));
}

static void read_condition(Pass *pass, const Token *directive, const Token *end)
{
    if (g_str_has_prefix(directive->name, "if") && pass->nesting + 1 < MAX_NESTING) {
        pass->branches[pass->nesting + 1] = (Branch){pass->branches[pass->nesting].in_doubt, pass->depth};
        pass->nesting++;
    }
    if (pass->nesting == 0 || is_include_guard(directive, end))
        return;
    // Each branch may open the same function.
    Branch *branch = &pass->branches[pass->nesting];
    pass->depth = branch->depth;
    pass->in_function &= pass->depth > 0;
    for (const Token *token = directive + 1; token < end; token++)
        if (token->kind == LEXEME_NAME && !token_is(token, "defined"))
            branch->in_doubt |= is_test_in_doubt(pass, directive, token);
}

// Whether a macro's body holds more than one parameter or expression.
static bool holds_a_list(const Token *begin, const Token *end)
{
    int depth = 0;
    for (const Token *token = begin; token < end; token++) {
        depth += (token->mark == '(') - (token->mark == ')');
        if (token->mark == ';' || (token->mark == ',' && depth == 0))
            return true;
    }
    return false;
}

static void read_definition(Pass *pass, const Token *name, const Token *end)
{
    bool in_doubt = pass->branches[pass->nesting].in_doubt;
    Doubt doubt = doubt_of_tokens(pass->doubts, name + 1, end);
    // A gap that is all of a macro's body is a value.
    if (name + 2 == end)
        doubt = MIN(doubt, token_is(name + 1, GAP_NAME) ? DOUBT_MEANING : DOUBT_SHAPE);
    if (in_doubt)
        doubt = MAX(doubt, holds_a_list(name + 1, end) ? DOUBT_SHAPE : DOUBT_MEANING);
    else
        g_hash_table_add(pass->settled, (void *)name->name);
    raise_doubt(pass, name->name, doubt);
}

static bool is_declared_here(const Token *token, int depth, bool in_enum)
{
    if (token->kind != LEXEME_NAME)
        return false;
    if (depth > 0)
        return in_enum && (token[-1].mark == '{' || token[-1].mark == ',');
    return (token[1].mark && strchr(";,[={", token[1].mark) && !token_is(token, "struct")) ||
           token_is(token + 1, "__attribute__");
}

// The types and constants that a declaration at file scope names are in doubt where any of it is.
static void end_declaration(Pass *pass, const Token *end)
{
    const Token *begin = pass->declaration;
    if (!end->in_doubtful_branch && !doubt_of_tokens(pass->doubts, begin, end + 1))
        return;
    int depth = 0;
    bool in_enum = false;
    for (const Token *token = begin; token < end; token++) {
        in_enum |= token_is(token, "enum");
        depth += token->mark ? !!strchr("({[", token->mark) - !!strchr(")}]", token->mark) : 0;
        if (is_declared_here(token, depth, in_enum))
            raise_doubt(pass, token->name, DOUBT_MEANING);
    }
}

// A brace after "))" follows the attributes of a function or of a struct.
static bool opens_function(const Token *declaration, const Token *brace)
{
    int depth = 0;
    for (const Token *token = declaration; token < brace; token++) {
        depth += (token->mark == '(') - (token->mark == ')');
        if (token->mark == '(' && depth == 1 && !token_is(token - 1, "__attribute__"))
            return true;
    }
    return false;
}

static void read_code(Pass *pass, Token *token)
{
    if (!pass->declaration)
        pass->declaration = token;
    if (token->mark == '{' && pass->depth++ == 0)
        pass->in_function = opens_function(pass->declaration, token);
    token->in_function = pass->in_function;
    pass->depth -= token->mark == '}' && pass->depth > 0;
    if (pass->depth > 0 || (token->mark != ';' && !pass->in_function))
        return;
    if (!pass->in_function)
        end_declaration(pass, token);
    pass->declaration = NULL;
    pass->in_function = false;
}

static void read_file(Pass *pass, OutlineFile *file);

// Gives the directive's last token.
static Token *read_directive(Pass *pass, Token *directive)
{
    Token *end = directive;
    while (end->kind != LEXEME_DIRECTIVE_END)
        end++;
    if (opens_branch(directive))
        read_condition(pass, directive, end);
    else if (token_is(directive, "endif"))
        pass->nesting -= pass->nesting > 0;
    else if ((token_is(directive, "define") || token_is(directive, "undef")) && directive[1].name)
        read_definition(pass, directive + 1, end);
    else if (directive->included)
        read_file(pass, directive->included);
    for (Token *token = directive + 1; token <= end; token++)
        token->in_doubtful_branch = pass->branches[pass->nesting].in_doubt;
    return end;
}

static void read_file(Pass *pass, OutlineFile *file)
{
    const Token *outer = g_steal_pointer(&pass->declaration);
    for (Token *token = file->tokens.items + 1; token->kind; token++) {
        token->in_doubtful_branch = pass->branches[pass->nesting].in_doubt;
        if (token->kind == LEXEME_DIRECTIVE)
            token = read_directive(pass, token);
        else
            read_code(pass, token);
    }
    pass->declaration = outer;
}

// A macro may be used in another's body before it is defined, so one pass is not enough.
void doubts_find(Doubts *doubts, Outline *outline)
{
    for (int i = 0; i < MAX_PASSES; i++) {
        g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
        Pass pass = {doubts, settled};
        read_file(&pass, outline->files.items[0]);
        if (!pass.has_grown)
            return;
    }
}
