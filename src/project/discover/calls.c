// Knows just enough grammar to tell a call from a declaration, and which function it is in.
#include "project/discover/calls.h"

typedef struct {
    Arena *arena;
    const char *start;
    Scan *scan;
    GHashTable *setters; // may be NULL
    const char *body;    // where that of the function at hand begins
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

// The bindings' functors have names of the user's, so the EnqueueArgs stands for the launch.
static bool is_functor_launch(const Reader *r, Slice word)
{
    return slice_is(word, "EnqueueArgs") && r->depth > 0;
}

ApiAction action_of_call(CodeText text)
{
    Slice word = text_token(&text);
    const ApiFunction *api = api_named(word);
    if (api)
        return api->action;
    static const char *const launches[] = {"enqueueNDRangeKernel", "enqueueTask", "enqueue_nd_range_kernel",
                                           "EnqueueArgs", NULL};
    return slice_among(word, launches) ? ACTION_LAUNCH : is_enqueue(word) ? ACTION_OTHER : ACTION_SET_ARG;
}

static bool is_declared(const Reader *r)
{
    if (slice_is_word(r->previous))
        return !slice_among(r->previous, (const char *[]){"return", "else", "do", "if", "call", NULL});
    return r->depth == 0 && (!r->previous.length || strchr("*&:)>;}", r->previous.text[0]));
}

static void add_wrapper(Reader *r, Slice name, bool is_setter)
{
    Scan *scan = r->scan;
    if (!name.length ||
        (scan->wrappers.count && slice_is(name, scan->wrappers.items[scan->wrappers.count - 1])))
        return;
    const char *copy = arena_strndup(r->arena, name.text, name.length);
    LIST_PUSH(r->arena, &scan->wrappers, copy);
    if (is_setter)
        LIST_PUSH(r->arena, &scan->setters, copy);
}

// `arguments` follow the parenthesis. Gives the index's first word or number.
static Slice index_of(CodeText arguments, bool is_method)
{
    for (int depth = 0; !is_method && arguments.at < arguments.end && depth >= 0;) {
        Slice token = text_token(&arguments);
        depth += bracket_step(token);
        if (depth == 0 && slice_is(token, ","))
            break;
    }
    Slice index = text_token(&arguments);
    while (index.length && strchr("(*+", index.text[0]))
        index = text_token(&arguments);
    return index;
}

// Whether the function's body has declared or assigned the variable by now.
static bool is_own_variable(const Reader *r, Slice name)
{
    enum { LONGEST_SETTER = 2000 };
    CodeText body = {r->body, name.text};
    if (body.end - body.at > LONGEST_SETTER)
        return true;
    for (Slice before = {0}, token; (token = text_token(&body)).length; before = token)
        if (token.length == name.length && memcmp(token.text, name.text, name.length) == 0 &&
            (slice_is_word(before) || (text_accept(&body, "=") && !text_accept(&body, "="))))
            return true;
    return false;
}

static bool is_among_setters(const Reader *r, Slice word)
{
    char name[128];
    return r->setters && r->depth > 0 &&
           g_hash_table_contains(r->setters, slice_copy(word, name, sizeof name));
}

static void read_call(Reader *r, Slice word, CodeText arguments)
{
    bool is_method =
        slice_is(r->previous, ".") ||
        (slice_is(r->previous, ">") && r->previous.text > r->start && r->previous.text[-1] == '-');
    bool is_known = api_named(word) || (is_method && is_enqueue(word)) || sets_argument(word, is_method) ||
                    is_functor_launch(r, word);
    if ((!is_method && is_declared(r)) || !(is_known || is_among_setters(r, word)))
        return;
    LIST_PUSH(r->arena, &r->scan->calls, word.text - r->start);
    Slice function = slice_is(r->function_name, "operator") ? r->class_name : r->function_name;
    if (!is_known)
        add_wrapper(r, function, false);
    if (r->depth == 0 || !sets_argument(word, is_method))
        return;
    // A call with a literal index sets one kernel's argument, and not any.
    Slice index = index_of(arguments, !api_named(word));
    if (!index.length || !g_ascii_isdigit(index.text[0]))
        add_wrapper(r, function,
                    index.length && !g_ascii_isupper(index.text[0]) && !is_own_variable(r, index));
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
        add_wrapper(r, text_peek(line), false);
}

static void read_structure(Reader *r, Slice token)
{
    if (r->depth == 0)
        r->body = token.text;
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

void scan_calls(Arena *arena, const char *start, GHashTable *setters, Scan *scan)
{
    Reader r = {arena, start, scan, setters};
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
