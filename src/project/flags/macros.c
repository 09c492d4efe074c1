#include "project/flags/macros.h"

#include "project/discover/paths.h"

#include <string.h>

static gboolean is_about_macro(const void *flag, const void *name)
{
    const char *word = flag;
    size_t length = strlen(name);
    return strchr("DU", word[1]) && strncmp(word + 2, name, length) == 0 && strchr("=", word[2 + length]);
}

static void add_switches(const Scan *scan, GPtrArray *names)
{
    for (uint32_t index = 0; index < scan->switches.count; index++)
        g_ptr_array_add(names, (void *)scan->switches.items[index]);
}

void macros_guess(Disk *disk, const Scan *scan, GHashTable *headers, GPtrArray *flags)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    add_switches(scan, names);
    GHashTableIter each;
    g_hash_table_iter_init(&each, headers);
    for (void *header; g_hash_table_iter_next(&each, &header, NULL);)
        add_switches(&disk_file(disk, header)->scan, names);
    g_ptr_array_sort(names, path_compare);
    for (unsigned index = 0; index < names->len; index++) {
        g_autofree char *flag = g_strconcat("-D", names->pdata[index], NULL);
        if (!g_ptr_array_find_with_equal_func(flags, names->pdata[index], is_about_macro, NULL))
            g_ptr_array_add(flags, (void *)g_intern_string(flag));
    }
}
