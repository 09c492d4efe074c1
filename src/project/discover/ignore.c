#include "project/discover/ignore.h"

#include "project/discover/paths.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

struct Ignore {
    const Ignore *next;
    const char *folder;
    LIST(const char *) parts; // between the slashes
    bool is_anchored, is_negated, wants_folder;
};

const Ignore *ignore_add(Arena *arena, const Ignore *chain, const char *folder, const char *pattern)
{
    Ignore *ignore = ARENA_NEW(arena, Ignore);
    *ignore = (Ignore){chain, folder, .is_negated = *pattern == '!',
                       .wants_folder = g_str_has_suffix(pattern, "/")};
    char *rest = arena_printf(arena, "%s", pattern + ignore->is_negated);
    ignore->is_anchored = *rest == '/';
    for (const char *part; (part = strsep(&rest, "/"));)
        if (*part)
            LIST_PUSH(arena, &ignore->parts, part);
    if (ignore->parts.count == 0)
        return chain;
    ignore->is_anchored |= ignore->parts.count > 1;
    // "a/**" is what lies in a, and not a itself.
    if (strcmp(ignore->parts.items[ignore->parts.count - 1], "**") == 0)
        LIST_PUSH(arena, &ignore->parts, "*");
    return ignore;
}

static void trim_line_end(char *line)
{
    char *end = line + strcspn(line, "\r");
    while (end > line && end[-1] == ' ' && (end - line < 2 || end[-2] != '\\'))
        end--;
    *end = 0;
}

const Ignore *ignore_add_file(Arena *arena, const Ignore *chain, const char *folder, const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return chain;
    char *rest = text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0);
    for (char *line; (line = strsep(&rest, "\n"));) {
        trim_line_end(line);
        if (*line != '#')
            chain = ignore_add(arena, chain, folder, line);
    }
    return chain;
}

static const char *after_first_name(const char *path)
{
    path += strcspn(path, "/");
    return path + (*path == '/');
}

// Most patterns are like "*.o" or "config.log", and the last character settles them.
static bool name_matches(const char *pattern, const char *name, size_t length)
{
    char last = pattern[strlen(pattern) - 1];
    if (length == 0 || (g_ascii_isalnum(last) && last != name[length - 1]))
        return false;
    char copy[NAME_MAX + 1];
    g_strlcpy(copy, name, MIN(length + 1, sizeof copy));
    return fnmatch(pattern, copy, 0) == 0;
}

// On a mismatch only the latest "**" takes one more folder, so the time is never exponential.
static bool parts_match(const Ignore *ignore, const char *path)
{
    const char *retry_path = NULL;
    uint32_t part = 0, retry_part = 0;
    while (*path) {
        const char *pattern = part < ignore->parts.count ? ignore->parts.items[part] : NULL;
        if (pattern && strcmp(pattern, "**") == 0) {
            retry_part = ++part;
            retry_path = path;
        } else if (pattern && name_matches(pattern, path, strcspn(path, "/"))) {
            part++;
            path = after_first_name(path);
        } else if (retry_path) {
            part = retry_part;
            path = retry_path = after_first_name(retry_path);
        } else {
            return false;
        }
    }
    return part == ignore->parts.count;
}

bool ignore_matches(const Ignore *chain, const char *path, bool is_folder)
{
    const char *name = path_name(path);
    for (; chain; chain = chain->next) {
        if ((chain->wants_folder && !is_folder) ||
            (chain->is_anchored && !path_is_within(path, chain->folder)))
            continue;
        const char *subject = chain->is_anchored ? after_first_name(path + strlen(chain->folder) - 1) : name;
        if (parts_match(chain, subject))
            return !chain->is_negated;
    }
    return false;
}
