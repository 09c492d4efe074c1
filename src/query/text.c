// Knows tokens and brackets, and nothing of grammar.
#include "query/text.h"

#include "api/api.h"

#include <glib.h>
#include <string.h>

bool is_word_start(char c)
{
    return g_ascii_isalpha(c) || c == '_';
}

bool slice_among(Slice slice, const char *const *words)
{
    while (*words && !slice_is(slice, *words))
        words++;
    return *words;
}

bool slice_begins(Slice slice, const char *prefix)
{
    return slice.length >= strlen(prefix) && memcmp(slice.text, prefix, strlen(prefix)) == 0;
}

bool slice_is_string(Slice token)
{
    return token.length >= 2 && token.text[token.length - 1] == '"';
}

bool slice_is_word(Slice token)
{
    return token.length && is_word_start(token.text[0]) && !slice_is_string(token);
}

char *slice_copy(Slice slice, char *buffer, size_t size)
{
    *(char *)mempcpy(buffer, slice.text, MIN(slice.length, size - 1)) = 0;
    return buffer;
}

const char *last_word(CodeText text)
{
    const char *word = text.end;
    while (word > text.at && is_word_part(word[-1]))
        word--;
    return slice_name((Slice){word, text.end - word});
}

void text_skip_space(CodeText *text)
{
    text->at = past_space(text->at, text->end);
}

Slice text_token(CodeText *text)
{
    const char *start = past_space(text->at, text->end);
    text->at = past_token(start, text->end);
    return (Slice){start == text->end ? "" : start, text->at - start};
}

Slice text_peek(CodeText text)
{
    return text_token(&text);
}

bool text_accept(CodeText *text, const char *token)
{
    CodeText rest = *text;
    if (!slice_is(text_token(&rest), token))
        return false;
    *text = rest;
    return true;
}

bool text_accept_scope(CodeText *text)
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

void text_close_group(CodeText *text)
{
    for (int depth = 1; depth > 0 && text->at < text->end;)
        depth += bracket_step(text_token(text));
}

bool names_opencl(CodeText text)
{
    for (const char *at = text.at; (at = memmem(at, text.end - at, "cl", 2)) && at + 2 < text.end; at += 2) {
        bool is_call = g_ascii_isupper(at[2]) && api_find(slice_name(text_peek((CodeText){at, text.end})));
        if (is_call || (at[2] == ':' && (at == text.at || !is_word_part(at[-1]))))
            return true;
    }
    return memmem(text.at, text.end - text.at, "setArg", strlen("setArg")) ||
           memmem(text.at, text.end - text.at, "enqueue", strlen("enqueue"));
}

bool is_bindings_text(CodeText text)
{
    static const char *const marks[] = {"#define CL_HPP_", "namespace cl {", "class Wrapper"};
    size_t length = text.end - text.at, found = 0;
    while (length >= SMALLEST_BINDINGS && found < G_N_ELEMENTS(marks) &&
           memmem(text.at, length, marks[found], strlen(marks[found])))
        found++;
    return found == G_N_ELEMENTS(marks);
}

int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}
