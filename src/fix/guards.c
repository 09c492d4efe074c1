// Reads the text that the IR leaves out, and the habits of the code around a fix.
#include "fix/guards.h"

#include "base/lexer.h"
#include "query/syntax.h"
#include "query/words.h"
#include "report/lines.h"

enum { DEEPEST_MACRO = 4 };

// The next place in the text, outside comments and literals, where the word stands; or NULL.
static const char *find_word(const char *at, const char *end, Slice word)
{
    for (const char *next; (at = past_space(at, end)) < end; at = next) {
        next = past_token(at, end);
        if ((size_t)(next - at) == word.length && memcmp(at, word.text, word.length) == 0)
            return at;
    }
    return NULL;
}

// The name of the macro whose body has the word at `offset`, unless it is a parameter there; or an empty
// slice.
static Slice macro_around(Slice file, uint32_t offset, Slice word)
{
    uint32_t begin = line_begin(file, offset);
    while (begin > 1 && line_finish(file, begin - 1) && file.text[line_finish(file, begin - 1) - 1] == '\\')
        begin = line_begin(file, begin - 1);
    Lexer lexer = {file.text + begin, file.text + file.length};
    Lexeme directive = lexer_next(&lexer);
    if (directive.kind != LEXEME_DIRECTIVE || !lexeme_is(directive, "define"))
        return (Slice){0};
    Slice name = lexer_next(&lexer).text;
    const char *end = past_directive(lexer.at, lexer.end), *use = find_word(lexer.at, end, word);
    bool is_parameter = use && *lexer.at == '(' && !memchr(lexer.at, ')', use - lexer.at);
    return use && !is_parameter ? name : (Slice){0};
}

static bool is_used_through_macro(Sources *sources, const IrUnit *unit, Slice code, Slice word, int depth)
{
    for (uint32_t i = 0; i <= unit->headers.count; i++) {
        Slice file = source_file(sources, i < unit->headers.count ? unit->headers.items[i] : unit->file);
        const char *end = file.text + file.length;
        for (const char *at = file.text; (at = memmem(at, end - at, word.text, word.length));) {
            Slice macro = macro_around(file, at - file.text, word);
            if (macro.length &&
                (depth == DEEPEST_MACRO || find_word(code.text, code.text + code.length, macro) ||
                 is_used_through_macro(sources, unit, code, macro, depth + 1)))
                return true;
            at = file.text + next_line(file, at - file.text);
        }
    }
    return false;
}

typedef struct {
    const char *name;
    GHashTable *offsets;
} Mentions;

static bool note_mention(const IrNode *node, void *data)
{
    Mentions *mentions = data;
    if ((node->kind == IR_VAR || node->kind == IR_DECLARE) && node->var->name == mentions->name) {
        Span span = node->kind == IR_VAR ? node->span : node->var->span;
        g_hash_table_add(mentions->offsets, GUINT_TO_POINTER(span.begin));
    } else if (node->kind == IR_MEMBER && node->field->name == mentions->name) {
        g_hash_table_add(mentions->offsets, GUINT_TO_POINTER(node->span.end - strlen(mentions->name)));
    }
    return true;
}

bool has_hidden_uses(Sources *sources, const IrFunction *function, const char *name)
{
    Span body = function->body->span;
    if (!span_editable(body))
        return true;
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    ir_walk(function->body, note_mention, &(Mentions){name, offsets});
    Slice code = source_slice(sources, body), word = {name, strlen(name)};
    for (const char *at = code.text; (at = find_word(at, code.text + code.length, word)); at += word.length)
        if (!g_hash_table_contains(offsets, GUINT_TO_POINTER(body.begin + (at - code.text))))
            return true;
    return is_used_through_macro(sources, function->unit, code, word, 0);
}

bool stays_in_branch(Sources *sources, Span first, Span later)
{
    if (first.file != later.file || first.end >= later.begin)
        return true;
    Lexer lexer = lexer_new(source_slice(sources, (Span){first.file, first.end, later.begin}));
    int depth = 0;
    for (Lexeme lexeme; (lexeme = lexer_next(&lexer)).kind;) {
        if (lexeme.kind != LEXEME_DIRECTIVE || lexeme.text.length < 2)
            continue;
        bool ends = lexeme_is(lexeme, "endif");
        if (depth == 0 && (ends || memcmp(lexeme.text.text, "el", 2) == 0))
            return false;
        depth += (memcmp(lexeme.text.text, "if", 2) == 0) - ends;
    }
    return true;
}

bool holds_directive(Sources *sources, Span span)
{
    Lexer lexer = lexer_new(source_slice(sources, span));
    Lexeme lexeme;
    while ((lexeme = lexer_next(&lexer)).kind && lexeme.kind != LEXEME_DIRECTIVE)
        continue;
    return lexeme.kind == LEXEME_DIRECTIVE;
}

typedef struct {
    Sources *sources;
    const ApiFunction *api; // NULL for any
    bool is_plain;          // written as the function's own name, or else in any other way
} CallStyle;

static bool is_call_in_style(const IrNode *node, const void *data)
{
    const CallStyle *style = data;
    if (node->kind != IR_CALL || !node->api || (style->api && node->api != style->api))
        return false;
    Lexer lexer = lexer_new(source_slice(style->sources, node->span));
    Lexeme first = lexer_next(&lexer);
    while (lexeme_is(first, ":"))
        first = lexer_next(&lexer);
    return lexeme_is(first, node->api->name) == style->is_plain;
}

static bool calls_other_api(const IrNode *node, const void *api)
{
    return node->kind == IR_CALL && node->api && node->api != api;
}

static bool passes_parameter(const IrNode *node, const void *api)
{
    const IrNode *first =
        node->kind == IR_CALL && node->api == api ? ir_without_casts(ir_child(node, 1)) : NULL;
    return first && first->kind == IR_VAR && first->var->storage == STORAGE_PARAMETER;
}

const IrFunction *wrapper_of(const IrFunction *function, ApiId id)
{
    const ApiFunction *api = &api_functions[id];
    for (uint32_t i = 0; i < function->unit->functions.count; i++) {
        const IrFunction *other = function->unit->functions.items[i];
        if (other != function && other->kind == FUNCTION_PLAIN && !other->is_lambda &&
            other->param_count == 1 && other->vars[0]->type->kind == TYPE_HANDLE &&
            find_node(other->body, passes_parameter, api) && !find_node(other->body, calls_other_api, api))
            return other;
    }
    return NULL;
}

// One that the unit calls, and another one defines.
static bool has_own_release(const IrUnit *unit, const ApiFunction *api)
{
    for (uint32_t i = 0; api->action == ACTION_RELEASE && i < unit->named_functions.count; i++) {
        const IrFunction *other = &unit->named_functions.items[i];
        const IrType *last = other->param_count ? other->vars[other->param_count - 1]->type : NULL;
        if (!other->body && last && last->kind == TYPE_HANDLE && api_handles[last->handle].release == api &&
            !api_find(other->name) && mentions_word(other->name, WORDS_CLEAN_UP))
            return true;
    }
    return false;
}

bool may_call_api(Sources *sources, const IrFunction *function, ApiId id)
{
    const ApiFunction *api = &api_functions[id];
    if (find_node(function->body, is_call_in_style, &(CallStyle){sources, api, true}))
        return true;
    bool has_plain_calls = false;
    for (uint32_t i = 0; i < function->unit->functions.count; i++) {
        const IrFunction *other = function->unit->functions.items[i];
        if (find_node(other->body, is_call_in_style, &(CallStyle){sources, api, false}))
            return false;
        has_plain_calls =
            has_plain_calls || (other->span.file == function->span.file &&
                                find_node(other->body, is_call_in_style, &(CallStyle){sources, NULL, true}));
    }
    return has_plain_calls && !wrapper_of(function, id) && !has_own_release(function->unit, api);
}
