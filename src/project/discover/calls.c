// Knows just enough grammar to tell a call from a declaration, and which function it is in.
#include "project/discover/calls.h"

typedef struct {
    Arena *arena;
    const char *start;
    Scan *scan;
    Slice previous;
    Slice class_name;    // the latest
    Slice function_name; // of the declaration that is being read; may be empty
    int depth;           // of braces in that function
    int depth_at_if;     // each branch of an #if may open the same brace
} Reader;

// Also past a prefix, as in gegl_clFinish.
static const ApiFunction *api_named(Slice word)
{
    char name[80];
    const char *suffix = strstr(slice_copy(word, name, sizeof name), "_cl");
    return api_find(suffix ? suffix + 1 : name);
}

static bool sets_argument(Slice word, bool is_method)
{
    const ApiFunction *api = api_named(word);
    return api ? api->action == ACTION_SET_ARG
               : is_method && slice_among(word, (const char *[]){"setArg", "set_arg", "set_args", NULL});
}

// A method of the bindings, of Boost.Compute or of PyOpenCL.
static bool is_enqueue(Slice word)
{
    if (!slice_begins(word, "enqueue"))
        return false;
    g_autofree char *name = g_strdup_printf("clE%.*s", (int)word.length - 1, word.text + 1);
    return api_find(name) ||
           slice_among(word, (const char *[]){"enqueue_nd_range_kernel", "enqueue_copy", NULL});
}

ApiAction action_of_call(CodeText text)
{
    Slice word = text_token(&text);
    const ApiFunction *api = api_named(word);
    if (api)
        return api->action;
    if (sets_argument(word, true))
        return ACTION_SET_ARG;
    static const char *const launches[] = {"enqueueNDRangeKernel", "enqueueTask", "enqueue_nd_range_kernel",
                                           NULL};
    return slice_among(word, launches) ? ACTION_LAUNCH : ACTION_OTHER;
}

static bool is_declared(const Reader *r)
{
    if (slice_is_word(r->previous))
        return !slice_among(r->previous, (const char *[]){"return", "else", "do", "if", "call", NULL});
    return r->depth == 0 && (!r->previous.length || strchr("*&:)>;}", r->previous.text[0]));
}

static void add_wrapper(Reader *r, Slice name)
{
    Scan *scan = r->scan;
    if (name.length &&
        (!scan->wrappers.count || !slice_is(name, scan->wrappers.items[scan->wrappers.count - 1])))
        LIST_PUSH(r->arena, &scan->wrappers, arena_strndup(r->arena, name.text, name.length));
}

// `arguments` follow the parenthesis. A call with a literal index sets one kernel's argument, and not any.
static bool has_literal_index(CodeText arguments, bool is_method)
{
    for (int depth = 0; !is_method && arguments.at < arguments.end && depth >= 0;) {
        Slice token = text_token(&arguments);
        depth += bracket_step(token);
        if (depth == 0 && slice_is(token, ","))
            break;
    }
    Slice index = text_token(&arguments);
    return index.length && g_ascii_isdigit(index.text[0]);
}

static void read_call(Reader *r, Slice word, CodeText arguments)
{
    bool is_method =
        slice_is(r->previous, ".") ||
        (slice_is(r->previous, ">") && r->previous.text > r->start && r->previous.text[-1] == '-');
    if ((!is_method && is_declared(r)) ||
        !(api_named(word) || (is_method && is_enqueue(word)) || sets_argument(word, is_method)))
        return;
    LIST_PUSH(r->arena, &r->scan->calls, word.text - r->start);
    if (r->depth > 0 && sets_argument(word, is_method) && !has_literal_index(arguments, !api_named(word)))
        add_wrapper(r, slice_is(r->function_name, "operator") ? r->class_name : r->function_name);
}

static void read_directive(Reader *r, CodeText line)
{
    Slice directive = text_token(&line);
    if (slice_begins(directive, "if"))
        r->depth_at_if = r->depth;
    else if (slice_begins(directive, "el"))
        r->depth = r->depth_at_if;
    else if (slice_is(directive, "define") &&
             memmem(line.at, line.end - line.at, "clSetKernelArg", strlen("clSetKernelArg")))
        add_wrapper(r, text_peek(line));
}

static void read_structure(Reader *r, Slice token)
{
    if (r->depth > 0 || (slice_is(token, "{") && r->function_name.length))
        r->depth += slice_is(token, "{") - slice_is(token, "}");
    if (r->depth > 0)
        return;
    if (slice_is(token, "(") && !r->function_name.length)
        r->function_name = r->previous;
    else if (slice_is(token, ";") || slice_is(token, "}"))
        r->function_name = (Slice){0};
    else if (slice_is_word(token) && slice_among(r->previous, (const char *[]){"class", "struct", NULL}))
        r->class_name = token;
}

// In Shift JIS, some characters end in the byte of a backslash. Compilers then take the next line for more of
// the comment, which its author did not.
static const char *past_comments(const char *at, const char *end)
{
    for (const char *next;; at = next) {
        at += strspn(at, " \t\r\n");
        if ((next = past_comment(at, end)) == at)
            return at;
        const char *line_end = at + strcspn(at, "\r\n");
        if (at[1] == '/' && line_end[-1] == '\\' && line_end[-2] & 0x80)
            next = line_end;
    }
}

void scan_calls(Arena *arena, const char *start, Scan *scan)
{
    Reader r = {arena, start, scan};
    CodeText text = {start, strchr(start, 0)};
    while ((text.at = past_comments(text.at, text.end)) < text.end) {
        Slice token = text_token(&text);
        if (slice_is(token, "#")) {
            CodeText line = {text.at, past_directive(text.at, text.end)};
            text.at = line.end;
            read_directive(&r, line);
            continue;
        }
        CodeText arguments = text;
        if (slice_is_word(token) && text_accept(&arguments, "("))
            read_call(&r, token, arguments);
        read_structure(&r, token);
        r.previous = token;
    }
}
