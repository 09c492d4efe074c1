// Lays out tables in columns.
#include "report/formats/table.h"

#include "report/terminal.h"

#include <string.h>

enum { MAX_COLUMNS = 9 };

uint32_t shown_count(const Report *report, uint32_t count, uint32_t limit)
{
    return report->verbose ? count : MIN(count, limit);
}

void write_heading(FILE *stream, const char *heading)
{
    fprintf(stream, "%s%s:%s\n", palette_for(stream)->bold, heading, palette_for(stream)->reset);
}

void write_rest(FILE *stream, uint32_t rest)
{
    if (rest)
        fprintf(stream, "  and %u more; --verbose lists them\n", rest);
}

void write_table(FILE *stream, GPtrArray *cells, const char *sides)
{
    size_t columns = strlen(sides);
    long widths[MAX_COLUMNS] = {0};
    for (guint i = 0; i < cells->len; i++)
        widths[i % columns] = MAX(widths[i % columns], g_utf8_strlen(cells->pdata[i], -1));
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < cells->len; i++) {
        int padding = (int)(widths[i % columns] - g_utf8_strlen(cells->pdata[i], -1));
        bool is_left = sides[i % columns] == 'l';
        g_string_append_printf(line, "  %*s%s%*s", is_left ? 0 : padding, "", (char *)cells->pdata[i],
                               is_left ? padding : 0, "");
        if ((i + 1) % columns == 0) {
            fprintf(stream, "%s\n", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
    g_ptr_array_unref(cells);
}

GPtrArray *table_new(const char *const *headings)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    for (; *headings; headings++)
        g_ptr_array_add(cells, g_strdup(*headings));
    return cells;
}
