// A tokenizer that knows comments, literals and brackets, and nothing of grammar.
#include "frontend/text.h"

#include "api/api.h"

#include <glib.h>
#include <string.h>

bool is_word_start(char c)
{
    return g_ascii_isalpha(c) || c == '_';
}

bool is_word_part(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

bool slice_is(Slice slice, const char *text)
{
    return strlen(text) == slice.length && (!slice.length || memcmp(slice.text, text, slice.length) == 0);
}

bool slice_among(Slice slice, const char *const *words)
{
    while (*words && !slice_is(slice, *words))
        words++;
    return *words;
}

bool slice_is_string(Slice token)
{
    return token.length >= 2 && token.text[token.length - 1] == '"';
}

bool slice_is_word(Slice token)
{
    return token.length && is_word_start(token.text[0]) && !slice_is_string(token);
}

const char *slice_name(Slice slice)
{
    g_autofree char *copy = g_strndup(slice.length ? slice.text : "", slice.length);
    return g_intern_string(copy);
}

const char *last_word(Text text)
{
    const char *word = text.end;
    while (word > text.at && is_word_part(word[-1]))
        word--;
    return slice_name((Slice){word, text.end - word});
}

static void skip_past(Text *text, const char *mark, size_t length)
{
    const char *found = memmem(text->at, text->end - text->at, mark, length);
    text->at = found ? found + length : text->end;
}

void text_skip_space(Text *text)
{
    while (text->at < text->end) {
        char c = text->at[0], next = text->at + 1 < text->end ? text->at[1] : '\0';
        if (g_ascii_isspace(c) || (c == '\\' && g_ascii_isspace(next))) {
            text->at++;
        } else if (c == '/' && next == '/') {
            while (text->at < text->end && !is_line_end(*text->at))
                text->at++;
        } else if (c == '/' && next == '*') {
            text->at += 2;
            skip_past(text, "*/", 2);
        } else {
            return;
        }
    }
}

// A literal that is never closed ends with its line.
static void skip_quoted(Text *text)
{
    char quote = *text->at++;
    while (text->at < text->end && !is_line_end(*text->at)) {
        char c = *text->at++;
        if (c == quote)
            return;
        if (c == '\\' && text->at < text->end)
            text->at += text->at[0] == '\r' && text->at + 1 < text->end ? 2 : 1;
    }
}

static void skip_raw_string(Text *text)
{
    const char *delimiter = text->at + 1;
    skip_past(text, "(", 1);
    g_autofree char *close = g_strdup_printf(")%.*s\"", (int)MAX(text->at - 1 - delimiter, 0), delimiter);
    skip_past(text, close, strlen(close));
}

Slice text_token(Text *text)
{
    text_skip_space(text);
    const char *start = text->at;
    if (start == text->end)
        return (Slice){"", 0};
    if (*start == '"' || *start == '\'') {
        skip_quoted(text);
    } else if (is_word_part(*start)) {
        bool is_number = g_ascii_isdigit(*start);
        while (text->at < text->end && (is_word_part(*text->at) || (is_number && *text->at == '\'')))
            text->at++;
        if (text->at < text->end && *text->at == '"' &&
            slice_among((Slice){start, text->at - start}, (const char *[]){"R", "u8R", NULL}))
            skip_raw_string(text);
    } else {
        text->at++;
    }
    return (Slice){start, text->at - start};
}

Slice text_peek(Text text)
{
    return text_token(&text);
}

bool text_accept(Text *text, const char *token)
{
    Text rest = *text;
    if (!slice_is(text_token(&rest), token))
        return false;
    *text = rest;
    return true;
}

bool text_accept_scope(Text *text)
{
    text_skip_space(text);
    bool is_scope = text->end - text->at >= 2 && memcmp(text->at, "::", 2) == 0;
    text->at += is_scope ? 2 : 0;
    return is_scope;
}

int bracket_step(Slice token)
{
    if (token.length != 1 || !token.text[0])
        return 0;
    return (strchr("([{", token.text[0]) != NULL) - (strchr(")]}", token.text[0]) != NULL);
}

void text_close_group(Text *text)
{
    for (int depth = 1; depth > 0 && text->at < text->end;)
        depth += bracket_step(text_token(text));
}

bool names_opencl(Text text)
{
    for (const char *at = text.at; (at = memmem(at, text.end - at, "cl", 2)) && at + 2 < text.end; at += 2) {
        bool is_call = g_ascii_isupper(at[2]) && api_find(slice_name(text_peek((Text){at, text.end})));
        if (is_call || (at[2] == ':' && (at == text.at || !is_word_part(at[-1]))))
            return true;
    }
    return false;
}

int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}
