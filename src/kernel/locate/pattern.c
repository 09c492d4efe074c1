// Makes patterns, and matches them as globs.
#include "kernel/locate/pattern.h"

char *pattern_of_text(const Text *text)
{
    GString *pattern = g_string_new(NULL);
    if (!text)
        g_string_append_c(pattern, GAP);
    for (uint32_t i = 0; text && i < text->count; i++) {
        const TextPiece *piece = &text->pieces[i];
        if (piece->kind == PIECE_BYTES)
            g_string_append_len(pattern, piece->bytes, piece->length);
        else if (pattern->len == 0 || pattern->str[pattern->len - 1] != GAP)
            g_string_append_c(pattern, GAP);
    }
    return g_string_free(pattern, FALSE);
}

static char *star_gaps(char *pattern)
{
    return g_strdelimit(pattern, (char[]){GAP, '\0'}, '*');
}

const char *pattern_text(Arena *arena, const char *pattern)
{
    return star_gaps(arena_strndup(arena, pattern, strlen(pattern)));
}

bool pattern_matches(const char *pattern, const char *string)
{
    if (!strpbrk(pattern, (char[]){GAP, '*', '?', '\0'}))
        return g_str_equal(pattern, string);
    g_autofree char *glob = star_gaps(g_strdup(pattern));
    return g_pattern_match_simple(glob, string);
}

bool has_any_prefix(const char *text, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes;
}
