#include "base/source.h"

#include <glib.h>
#include <string.h>

typedef struct {
    char *text;
    size_t length;
    bool has_bare_returns;
    GArray *line_starts; // of uint32_t
} SourceFile;

struct Sources {
    GHashTable *files; // interned path to SourceFile
    Sources *lender;   // which owns those; or NULL
    GMutex lock;       // taken by borrowers
};

static void free_file(void *data)
{
    SourceFile *file = data;
    g_free(file->text);
    g_array_unref(file->line_starts);
    g_free(file);
}

Sources *sources_new(void)
{
    Sources *sources = g_new0(Sources, 1);
    sources->files = g_hash_table_new_full(NULL, NULL, NULL, free_file);
    g_mutex_init(&sources->lock);
    return sources;
}

Sources *sources_borrow(Sources *lender)
{
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){g_hash_table_new(NULL, NULL), lender};
    g_mutex_init(&sources->lock);
    return sources;
}

void sources_free(Sources *sources)
{
    g_hash_table_unref(sources->files);
    g_mutex_clear(&sources->lock);
    g_free(sources);
}

GList *sources_paths(Sources *sources)
{
    return g_hash_table_get_keys(sources->files);
}

bool mend_bare_returns(char *text, size_t length)
{
    if (memchr(text, '\n', length) || !memchr(text, '\r', length))
        return false;
    g_strdelimit(text, "\r", '\n');
    return true;
}

// Takes the text, which ends with a NUL.
static SourceFile *index_lines(char *text, size_t length)
{
    SourceFile *file = g_new(SourceFile, 1);
    *file = (SourceFile){text, length, mend_bare_returns(text, length)};

    // A byte-order mark is no part of the first line.
    uint32_t start = g_str_has_prefix(file->text, "\xEF\xBB\xBF") ? 3 : 0;
    file->line_starts = g_array_new(FALSE, FALSE, sizeof start);
    for (;;) {
        g_array_append_val(file->line_starts, start);
        const char *end = memchr(file->text + start, '\n', file->length - start);
        if (!end)
            return file;
        start = end + 1 - file->text;
    }
}

static SourceFile *read_file(const char *path)
{
    char *text = NULL;
    size_t length = 0;
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, &length, NULL))
        text = g_strdup("");
    return index_lines(text, length);
}

void sources_overlay(Sources *sources, Overlay overlay)
{
    char *text = g_string_free(g_string_new_len(overlay.text.text, overlay.text.length), FALSE);
    g_hash_table_insert(sources->files, (void *)overlay.file, index_lines(text, overlay.text.length));
}

static SourceFile *find_file(Sources *sources, const char *path)
{
    SourceFile *file = g_hash_table_lookup(sources->files, path);
    if (file)
        return file;
    if (sources->lender) {
        g_mutex_lock(&sources->lender->lock);
        file = find_file(sources->lender, path);
        g_mutex_unlock(&sources->lender->lock);
    } else {
        file = read_file(path);
    }
    g_hash_table_insert(sources->files, (void *)path, file);
    return file;
}

static uint32_t line_start(const SourceFile *file, uint32_t index)
{
    return g_array_index(file->line_starts, uint32_t, index);
}

Slice source_file(Sources *sources, const char *path)
{
    const SourceFile *file = find_file(sources, path);
    return (Slice){file->text, file->length};
}

bool source_has_bare_returns(Sources *sources, const char *path)
{
    return find_file(sources, path)->has_bare_returns;
}

Slice source_slice(Sources *sources, Span span)
{
    Slice whole = source_file(sources, span.file);
    if (span.begin > span.end || span.end > whole.length)
        return (Slice){"", 0};
    return (Slice){whole.text + span.begin, span.end - span.begin};
}

Slice source_line(Sources *sources, const char *path, uint32_t line)
{
    const SourceFile *file = find_file(sources, path);
    if (line == 0 || line > file->line_starts->len)
        return (Slice){"", 0};
    size_t begin = line_start(file, line - 1);
    size_t end = line < file->line_starts->len ? line_start(file, line) - 1 : file->length;
    if (end > begin && file->text[end - 1] == '\r')
        end--;
    return (Slice){file->text + begin, end - begin};
}

Position source_position(Sources *sources, const char *path, uint32_t offset)
{
    const SourceFile *file = find_file(sources, path);
    if (file->length == 0 || offset > file->length)
        return (Position){0};
    uint32_t low = 0, high = file->line_starts->len;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (line_start(file, middle) <= offset)
            low = middle;
        else
            high = middle;
    }
    return (Position){low + 1, offset - MIN(offset, line_start(file, low)) + 1};
}
