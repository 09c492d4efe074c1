// A switch is tested by an #ifdef among the parameters, or around the #define of a macro that is among them.
#include "kernel/parse/switches.h"

static void add_switch(ParameterSwitches *switches, const char *name)
{
    for (unsigned i = 0; i < MIN(switches->count, MOST_PARAMETER_SWITCHES); i++)
        if (switches->names[i] == name)
            return;
    if (switches->count++ < MOST_PARAMETER_SWITCHES)
        switches->names[switches->count - 1] = name;
}

static bool opens_conditional(const Token *token)
{
    return token->kind == LEXEME_DIRECTIVE && g_str_has_prefix(token->name, "if");
}

// A macro whose value matters has more settings than on and off, and so stays in doubt.
static void add_tested(ParameterSwitches *switches, const Token *directive)
{
    for (const Token *token = directive + 1; token->kind != LEXEME_DIRECTIVE_END; token++) {
        bool asks_if_defined = !token_is(directive, "if") || token_is(token - 1, "defined") ||
                               (token[-1].mark == '(' && token_is(token - 2, "defined"));
        if (token->kind == LEXEME_NAME && asks_if_defined && !g_str_has_prefix(token->name, "__") &&
            !g_str_has_prefix(token->name, "cl_"))
            add_switch(switches, token->name);
    }
}

static bool is_defined_in_doubt(const Token *token, const void *unused)
{
    (void)unused;
    return token->in_doubtful_branch && token[-1].kind == LEXEME_DIRECTIVE && token_is(token - 1, "define");
}

static void add_enclosing(ParameterSwitches *switches, const Token *token)
{
    // A file's first token is not in doubt, so this stops there at the latest.
    for (int closed = 0;
         token->in_doubtful_branch || (token->kind == LEXEME_DIRECTIVE && token[1].in_doubtful_branch);
         token--) {
        closed += token->kind == LEXEME_DIRECTIVE && token_is(token, "endif");
        if (opens_conditional(token) && closed-- == 0) {
            add_tested(switches, token);
            return;
        }
    }
}

ParameterSwitches parameter_switches(const Compilation *compilation, const IrFunction *kernel)
{
    ParameterSwitches switches = {0};
    const Token *token = outline_tokens(&compilation->outline, kernel->span).begin;
    for (; token && token->kind && token->mark != '{' && token->mark != ';'; token++) {
        const Token *definition =
            token->kind == LEXEME_NAME && doubt_of_name(&compilation->doubts, token->name) == DOUBT_SHAPE
                ? outline_find(&compilation->outline, token->name, is_defined_in_doubt, NULL)
                : NULL;
        if (definition)
            add_enclosing(&switches, definition);
        else if (opens_conditional(token) && token[1].in_doubtful_branch)
            add_tested(&switches, token);
    }
    return switches;
}
