// Directives, and the output.
#include "sanitizer/service/preprocess.h"

#include "base/path.h"
#include "sanitizer/service/condition.h"
#include "sanitizer/service/macros.h"

enum { MAX_INCLUDE_DEPTH = 200 };

typedef struct {
    bool is_active, was_taken;
} Conditional;

typedef struct {
    const PreprocessInput *input;
    Arena *arena;
    Macros macros;
    GHashTable *undefined, *included_once, *asked; // sets of interned texts
    LIST(Conditional) conditionals;
    int include_depth;
    GString *text;
    Preprocessed output;
} Preprocessor;

static void process(Preprocessor *pp, PpToken *token);

static const char *ask_device(Preprocessor *pp, const char *question)
{
    void *answer = NULL;
    if (!g_hash_table_contains(pp->undefined, question) &&
        !g_hash_table_lookup_extended(pp->input->device_macros, question, NULL, &answer) &&
        g_hash_table_add(pp->asked, (void *)question))
        LIST_PUSH(pp->arena, &pp->output.questions, question);
    return answer;
}

static bool is_compiler_test(const PpToken *token)
{
    return g_str_has_prefix(token->text, "__has_");
}

static bool is_defined(Preprocessor *pp, const PpToken *name)
{
    return g_hash_table_contains(pp->macros.by_name, name->text) || is_compiler_test(name) ||
           (name->kind == PP_NAME && ask_device(pp, name->text));
}

static const char *find_header(Preprocessor *pp, const PpToken *line)
{
    bool is_written_out = line->kind == PP_LITERAL || pp_is(line, "<");
    const char *written = pp_spell(pp->arena, is_written_out ? line : macros_expand_all(&pp->macros, line));
    if (!*written)
        return NULL;
    const char *name = arena_strndup(pp->arena, written + 1, strcspn(written + 1, "\">"));
    const GPtrArray *folders = pp->input->include_folders;
    // Beside the file that includes it, in each -I folder, and last where the program runs.
    for (int i = written[0] == '"' && line->origin.file ? -1 : 0; i <= (int)folders->len; i++) {
        const char *folder = i < 0                   ? path_parent(line->origin.file)
                             : i < (int)folders->len ? path_in(pp->input->folder, folders->pdata[i])
                                                     : pp->input->folder;
        if (g_file_test(path_in(folder, name), G_FILE_TEST_IS_REGULAR))
            return path_in(folder, name);
    }
    return NULL;
}

// Replaces the name at the head of the list, which is no macro of the program's, by its value in a condition.
static PpToken *resolve_name(Preprocessor *pp, PpToken *name)
{
    PpToken *last = name;
    const char *value;
    if (pp_is(name, "defined") || is_compiler_test(name)) {
        bool has_parentheses = pp_is(name->next, "(");
        const PpToken *operand = has_parentheses ? name->next->next : name->next;
        for (last = name->next; has_parentheses && last->kind != PP_END && !pp_is(last, ")");)
            last = last->next;
        if (last->kind == PP_END)
            return last;
        const char *test = g_intern_string(pp_spell(pp->arena, pp_copy_range(&pp->macros, name, last->next)));
        bool holds = pp_is(name, "defined")         ? is_defined(pp, operand)
                     : pp_is(name, "__has_include") ? find_header(pp, operand) != NULL
                                                    : ask_device(pp, test) != NULL;
        value = holds ? "1" : "0";
    } else if (!(value = ask_device(pp, name->text))) {
        return name;
    }
    PpToken head = {pp_tokenize(pp->arena, NULL, value), .text = ""}, *end = &head;
    while (end->next->kind != PP_END)
        end = end->next;
    end->next = last->next;
    return head.next;
}

static bool evaluate(Preprocessor *pp, PpToken *line)
{
    const PpToken *start = line;
    for (PpToken **link = &line; (*link)->kind != PP_END;) {
        if (macros_expand_first(&pp->macros, link))
            continue;
        if ((*link)->kind == PP_NAME)
            *link = resolve_name(pp, *link);
        if ((*link)->kind != PP_END)
            link = &(*link)->next;
    }
    bool holds;
    if (!pp_evaluate(line, &holds))
        macros_fail(&pp->macros, start, "a condition could not be evaluated");
    return holds;
}

static bool is_active(const Preprocessor *pp)
{
    return !pp->conditionals.count || pp->conditionals.items[pp->conditionals.count - 1].is_active;
}

// False for a directive of another kind.
static bool process_conditional(Preprocessor *pp, const PpToken *name)
{
    if (pp_is(name, "if") || pp_is(name, "ifdef") || pp_is(name, "ifndef")) {
        bool is_dead = !is_active(pp);
        LIST_PUSH(pp->arena, &pp->conditionals, (Conditional){.was_taken = is_dead});
    } else if (!pp->conditionals.count ||
               !(g_str_has_prefix(name->text, "elif") || pp_is(name, "else") || pp_is(name, "endif"))) {
        return false;
    }
    Conditional *top = &pp->conditionals.items[pp->conditionals.count - 1];
    if (pp_is(name, "endif"))
        pp->conditionals.count--;
    else if (top->was_taken || pp_is(name, "else"))
        top->is_active = !top->was_taken;
    else if (g_str_has_suffix(name->text, "def"))
        top->is_active = is_defined(pp, name->next) != g_str_has_suffix(name->text, "ndef");
    else
        top->is_active = evaluate(pp, name->next);
    top->was_taken |= top->is_active;
    return true;
}

static void include(Preprocessor *pp, const PpToken *line)
{
    const char *path = find_header(pp, line);
    g_autofree char *text = NULL;
    if (!path || !g_file_get_contents(path, &text, NULL, NULL))
        macros_fail(&pp->macros, line,
                    arena_printf(pp->arena, "%s was not found", pp_spell(pp->arena, line)));
    else if (++pp->include_depth > MAX_INCLUDE_DEPTH)
        macros_fail(&pp->macros, line, "its headers are nested more than 200 deep");
    else if (!g_hash_table_contains(pp->included_once, path))
        process(pp, pp_tokenize(pp->arena, path, text));
    pp->include_depth--;
}

static void process_pragma(Preprocessor *pp, const PpToken *line)
{
    if (pp_is(line, "once"))
        g_hash_table_add(pp->included_once, (void *)line->origin.file);
    else if (pp_is(line, "push_macro"))
        macros_fail(&pp->macros, line, "it uses #pragma push_macro");
    else if (pp_is(line, "OPENCL") || line->kind == PP_END)
        g_string_append_printf(pp->text, "\n#pragma %s\n", pp_spell(pp->arena, line));
    else
        g_string_append_printf(pp->text, "\n#pragma %s %s\n", line->text,
                               pp_spell(pp->arena, macros_expand_all(&pp->macros, line->next)));
}

static void process_directive(Preprocessor *pp, PpToken *name)
{
    if (name->kind == PP_END || process_conditional(pp, name) || !is_active(pp))
        return;
    if (pp_is(name, "define")) {
        macros_define(&pp->macros, name->next);
    } else if (pp_is(name, "undef")) {
        g_hash_table_remove(pp->macros.by_name, name->next->text);
        g_hash_table_add(pp->undefined, (void *)name->next->text);
        g_string_append_printf(pp->text, "\n#undef %s\n", name->next->text); // it may be the device's
    } else if (pp_is(name, "include")) {
        include(pp, name->next);
    } else if (pp_is(name, "pragma")) {
        process_pragma(pp, name->next);
    } else if (pp_is(name, "error")) {
        macros_fail(&pp->macros, name, "an #error was reached, which the driver did not reach");
    }
}

// Gives the token after _Pragma("...").
static PpToken *process_pragma_operator(Preprocessor *pp, PpToken *name)
{
    PpToken *operand = name->next->next;
    while (macros_expand_first(&pp->macros, &operand))
        continue;
    if (operand->kind != PP_LITERAL || !pp_is(operand->next, ")")) {
        macros_fail(&pp->macros, name, "a _Pragma has no string");
        return operand;
    }
    g_autofree char *text = g_strcompress(operand->text + 1);
    text[MAX(strlen(text), 1) - 1] = 0;
    process_pragma(pp, pp_tokenize(pp->arena, name->origin.file, text));
    return operand->next->next;
}

static void process(Preprocessor *pp, PpToken *token)
{
    while (token->kind != PP_END && !pp->macros.error) {
        if (token->starts_line && pp_is(token, "#")) {
            PpToken *first = token->next;
            for (token = first; !token->starts_line;)
                token = token->next;
            process_directive(pp, pp_copy_range(&pp->macros, first, token));
        } else if (!is_active(pp)) {
            token = token->next;
        } else if (pp_is(token, "_Pragma") && pp_is(token->next, "(")) {
            token = process_pragma_operator(pp, token);
        } else if (!macros_expand_first(&pp->macros, &token)) {
            g_string_append_c(pp->text, token->starts_line ? '\n' : ' ');
            LIST_PUSH(pp->arena, &pp->output.tokens, (OutputToken){pp->text->len, token->origin});
            g_string_append(pp->text, token->text);
            token = token->next;
        }
    }
}

Preprocessed preprocess(Arena *arena, const PreprocessInput *input)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL), undefined = g_hash_table_new(NULL, NULL),
                          once = g_hash_table_new(NULL, NULL), asked = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    Preprocessor pp = {input, arena, {arena, by_name}, undefined, once, asked, .text = text};
    process(&pp, pp_tokenize(arena, NULL, input->definitions));
    process(&pp, pp_tokenize(arena, NULL, input->source));
    pp.output.text = arena_printf(arena, "%s\n", text->str);
    pp.output.error = pp.macros.error;
    pp.output.error_origin = pp.macros.error_origin;
    return pp.output;
}

// The last token that begins at or before the offset.
static Origin origin_at(const Preprocessed *output, uint32_t offset)
{
    uint32_t low = 0, high = output->tokens.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(output->tokens.items[middle].offset <= offset ? &low : &high) = middle;
    }
    return high ? output->tokens.items[low].origin : (Origin){0};
}

Origin preprocessed_origin(const Preprocessed *output, uint32_t begin, uint32_t end)
{
    Origin first = origin_at(output, begin), last = origin_at(output, MAX(end, begin + 1) - 1);
    if (last.file != first.file)
        return first;
    Origin whole = last.begin < first.begin ? last : first;
    whole.end = MAX(first.end, last.end);
    return whole;
}
