#include "frontend/undeclared.h"

#include "frontend/stand_ins.h"
#include "query/text.h"

#include <string.h>

typedef struct {
    const Translation *translation;
    Guesses *guesses;
    unsigned layer;   // that of the error, as in Guesses; or 0
    const char *file; // the latest that had an error
    CodeText content;
    const char *faulty_line; // the latest with an undeclared name
    bool matters;            // the error is in the main file, or on a line that uses OpenCL
    bool is_worth_it;
} Guessing;

// The last character before `place` that is no space, or 0.
static const char *last_mark(const char *start, const char *place)
{
    while (place > start && g_ascii_isspace(place[-1]))
        place--;
    return place > start ? place - 1 : "";
}

static bool is_cast(const char *start, const char *open, CodeText after)
{
    if (*open != '(' || !text_accept(&after, ")"))
        return false;
    const char *before = last_mark(start, open);
    bool follows_name =
        is_word_part(*before) && !(before - start >= 5 && g_str_has_prefix(before - 5, "return"));
    Slice next = text_token(&after);
    bool takes_address = slice_is(next, "&") && after.at < after.end && is_word_start(*after.at);
    return !follows_name && next.length && (is_word_part(next.text[0]) || takes_address);
}

// From the text around a name alone.
static Guess guess_from(const char *start, const char *name, CodeText after)
{
    static const char *const declarator_ends[] = {"=", ";", ",", "[", NULL};
    const char *before = last_mark(start, name);
    if (text_peek(after).length && text_peek(after).text[0] == '"')
        return GUESS_TEXT;
    if (slice_is_word(text_peek(after)) || is_cast(start, before, after) ||
        (*before == '<' && text_accept(&after, ">")))
        return GUESS_TYPE;
    bool is_pointer = false;
    while (text_accept(&after, "*") || text_accept(&after, "&"))
        is_pointer = true;
    Slice next = text_token(&after);
    if (!is_pointer)
        return slice_is(next, "(") || slice_is(next, "<") ? 0 : GUESS_VALUE;
    bool declares = slice_is_word(next) && slice_among(text_peek(after), declarator_ends) &&
                    (!*before || !strchr("=(,[+-*<>?&|%", *before) || slice_is(text_peek(after), "="));
    return declares || slice_is(next, ")") || slice_is(next, ">") ? GUESS_TYPE : GUESS_VALUE;
}

// As EXPORT is in `EXPORT void run(void)`: a whole type and a name follow it. Or as G_END_DECLS is, which
// ends a header.
static bool is_attribute(CodeText after)
{
    Slice type = text_token(&after);
    if (slice_is(type, "#") && text_accept(&after, "endif") && !text_peek(after).length)
        return true;
    while (text_accept(&after, "*"))
        continue;
    Slice name = text_token(&after);
    return slice_is_word(type) && slice_is_word(name) &&
           !slice_among(type, (const char *[]){"const", "volatile", "restrict", NULL}) &&
           !g_str_has_prefix(name.text, "__attr");
}

static bool open_file(Guessing *g, const char *file)
{
    if (file != g->file) {
        Slice text = translation_text(g->translation, file, NULL);
        g->file = file;
        g->content = (CodeText){text.text, text.text ? text.text + text.length : NULL};
    }
    return g->content.at;
}

static void add_guess(Guessing *g, const char *name, Guess guess)
{
    unsigned layer = GPOINTER_TO_UINT(g_hash_table_lookup(g->guesses->layers, name));
    if (g->layer && (!layer || g->layer < layer))
        g_hash_table_insert(g->guesses->layers, (void *)name, GUINT_TO_POINTER(g->layer));
    if (guess > guess_of(g->guesses, name)) {
        g_tree_insert(g->guesses->kinds, (void *)name, GUINT_TO_POINTER(guess));
        g->is_worth_it |= g->matters;
    }
}

// As in `cv::Mat frame;`. One such member would spoil its class, and each class that derives from it.
static void guess_scoped_type(Guessing *g, const char *scope, const char *place, CodeText after)
{
    g_autoptr(GString) name = g_string_new(scope);
    do {
        Slice part = text_token(&after);
        if (!slice_is_word(part))
            return;
        g_string_append_len(g_string_append(name, "::"), part.text, part.length);
    } while (text_accept_scope(&after));
    g->matters = true;
    if (guess_from(g->content.at, place, after) == GUESS_TYPE)
        add_guess(g, g_intern_string(name->str), GUESS_TYPE);
}

static void guess_name(Guessing *g, const char *name, bool is_type, const char *place)
{
    CodeText after = {place, g->content.end};
    if (!slice_is(text_token(&after), name)) // it is in a macro's body
        add_guess(g, name, is_type ? GUESS_TYPE : GUESS_VALUE);
    else if (is_type)
        add_guess(g, name, is_attribute(after) ? GUESS_ATTRIBUTE : GUESS_TYPE);
    else if (text_accept_scope(&after))
        guess_scoped_type(g, name, place, after);
    else
        add_guess(g, name, guess_from(g->content.at, place, after));
}

bool looks_like_macro(const char *name)
{
    return strlen(name) > 2 && g_ascii_isupper(name[strspn(name, "_")]) &&
           !name[strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

// A declaration seems to end early at `int count UNUSED;` and at `void WINAPI run(void)`.
static void guess_attribute(Guessing *g, const char *place)
{
    CodeText after = {place, g->content.end};
    Slice next = text_token(&after);
    const char *before = last_word((CodeText){g->content.at, place});
    bool has_arguments = text_accept(&after, "(");
    if (looks_like_macro(slice_name(next)))
        add_guess(g, slice_name(next), has_arguments ? GUESS_ATTRIBUTE_WITH_ARGUMENTS : GUESS_ATTRIBUTE);
    else if (looks_like_macro(before) && slice_is_word(next) && has_arguments)
        add_guess(g, before, GUESS_ATTRIBUTE);
}

// A string seems to end early at `"version " VERSION`.
static void guess_text(Guessing *g, const char *place)
{
    CodeText after = {place, g->content.end};
    const char *name = slice_name(text_token(&after));
    if (looks_like_macro(name) && !text_accept(&after, "("))
        add_guess(g, name, GUESS_TEXT);
}

static CodeText line_around(CodeText content, const char *place)
{
    enum { REACH = 256 }; // a file may be one long line
    CodeText line = {place, place};
    while (line.at > content.at && !is_line_end(line.at[-1]) && place - line.at < REACH)
        line.at--;
    while (line.end < content.end && !is_line_end(*line.end) && line.end - place < REACH)
        line.end++;
    return line;
}

// `class EXPORT Image {...}` seems to declare a variable, and the class is lost to all that use it.
static void guess_class_attribute(Guessing *g, const CompilerError *error)
{
    const char *type = quoted_after(error->message, "variable has incomplete type ");
    const char *name = type ? strchr(type, ' ') : NULL;
    g->matters = true;
    if (name && looks_like_macro(name + 1) && !error->is_in_system_header)
        add_guess(g, g_intern_string(name + 1), GUESS_ATTRIBUTE);
}

static void guess_error(Guessing *g, const CompilerError *error)
{
    static const char *const early_ends[] = {
        "expected ';' after top level declarator", "expected ';' at end of declaration list",
        "expected ';' at end of declaration", "expected function body after function declarator", NULL};
    const char *type = quoted_after(error->message, "unknown type name ");
    const char *name = type ? type : quoted_after(error->message, "use of undeclared identifier ");
    // A hint after a semicolon means that the compiler has found the name in another way.
    if (name ? strchr(error->message, ';') != NULL : !g_str_has_prefix(error->message, "expected "))
        return;
    if (!error->path || error->is_in_system_header || !open_file(g, error->path) ||
        error->offset > g->content.end - g->content.at)
        return;
    const char *place = g->content.at + error->offset;
    CodeText line = line_around(g->content, place);
    g->matters = error->path == g->translation->file || (!type && names_opencl(line));
    if (name) {
        guess_name(g, name, type, place);
        g->faulty_line = line.at;
    } else if (*last_mark(g->content.at, place) == '"') {
        guess_text(g, place);
    } else if (line.at != g->faulty_line && g_strv_contains(early_ends, error->message)) {
        guess_attribute(g, place);
    }
}

Guesses guesses_new(void)
{
    return (Guesses){g_tree_new(compare_names), g_hash_table_new(NULL, NULL)};
}

void guesses_clear(Guesses *guesses)
{
    g_tree_unref(guesses->kinds);
    g_hash_table_unref(guesses->layers);
}

Guess guess_of(const Guesses *guesses, const char *name)
{
    return GPOINTER_TO_UINT(g_tree_lookup(guesses->kinds, name));
}

bool guess_undeclared(const Translation *translation, Guesses *guesses)
{
    Guessing g = {translation, guesses};
    unsigned layer = 0;
    for (uint32_t i = 0; i < translation->errors.count; i++) {
        while (layer < translation->shared_count && i >= translation->shared_errors[layer])
            layer++;
        g.layer = layer < translation->shared_count ? layer + 1 : 0;
        guess_class_attribute(&g, &translation->errors.items[i]);
        guess_error(&g, &translation->errors.items[i]);
    }
    return g.is_worth_it;
}

// A scope that has a guess of its own is a class, whose members cannot be added.
static void declare_scoped_type(GString *text, const char *name, GTree *guesses)
{
    g_auto(GStrv) parts = g_strsplit(name, "::", -1);
    if (g_tree_lookup(guesses, parts[0]))
        return;
    char **part = parts;
    for (; part[1]; part++)
        g_string_append_printf(text, "namespace %s { ", *part);
    g_string_append_printf(text, "typedef cllint_unknown %s;", *part);
    for (; part > parts; part--)
        g_string_append(text, " }");
    g_string_append_c(text, '\n');
}

const char *declare_guesses(Arena *arena, const Guesses *guesses, unsigned layer)
{
    // A value's declaration is faulty on purpose: the compiler then assumes no type for its uses.
    static const char *const forms[][2] = {
        [GUESS_VALUE] = {"extern cllint_undeclared ", ";\n"},
        [GUESS_TEXT] = {"#define ", " \"" IR_MISSING_TEXT "\"\n"},
        [GUESS_TYPE] = {"typedef cllint_unknown ", ";\n"},
        [GUESS_ATTRIBUTE] = {"#define ", "\n"},
        [GUESS_ATTRIBUTE_WITH_ARGUMENTS] = {"#define ", "(...)\n"},
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(guesses->kinds); node; node = g_tree_node_next(node)) {
        const char *const *form = forms[GPOINTER_TO_UINT(g_tree_node_value(node))];
        const char *name = g_tree_node_key(node);
        if (GPOINTER_TO_UINT(g_hash_table_lookup(guesses->layers, name)) != layer)
            continue;
        if (strstr(name, "::"))
            declare_scoped_type(text, name, guesses->kinds);
        else if (g_str_equal(name, "TRUE") || g_str_equal(name, "FALSE"))
            g_string_append_printf(text, "#define %s %d\n", name, name[0] == 'T');
        else
            g_string_append_printf(text, "%s%s%s", form[0], name, form[1]);
    }
    return text->len ? arena_printf(arena, "%s%s", own_header("placeholder.h"), text->str) : NULL;
}
