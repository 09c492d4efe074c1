// Patterns in the syntax of .gitignore. The first line is a path, and each of the others a pattern.
#include "project/discover/ignore.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autofree char *text = input_text(bytes, length);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    if (!lines[0])
        return 0;
    Arena arena = {0};
    const Ignore *chain = NULL;
    for (char **pattern = lines + 1; *pattern; pattern++)
        chain = ignore_add(&arena, chain, "/top", *pattern);
    g_autofree char *path = g_canonicalize_filename(lines[0], "/top");
    ignore_matches(chain, path, false);
    ignore_matches(chain, path, true);
    arena_clear(&arena);
    return 0;
}
