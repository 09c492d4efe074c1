#include "project/flags/macros.h"

#include "project/discover/paths.h"
#include "project/flags/guards.h"

#include <string.h>

// A name that goes on, as HAVE_OPENCL_D3D11 does, is about something else.
bool macro_turns_opencl_on(const char *name)
{
    static const char *const endings[] = {
        "HAVE_OPENCL",   "HAS_OPENCL",     "USE_OPENCL",     "WITH_OPENCL",    "ENABLE_OPENCL",
        "CONFIG_OPENCL", "OPENCL_ENABLED", "OPENCL_SUPPORT", "OPENCL_FOUND",   "USE_OCL",
        "WITH_OCL",      "HAVE_OCL",       "OPENCL_API",     "OPENCL_BACKEND", "BACKEND_OPENCL"};
    for (size_t index = 0; strstr(name, "CL") && index < G_N_ELEMENTS(endings); index++) {
        const char *found = g_strrstr(name, endings[index]),
                   *rest = found ? found + strlen(endings[index]) : NULL;
        if (rest && !rest[strspn(rest, "_")])
            return !strstr(name, "NO_") && !strstr(name, "NOT_") && !strstr(name, "DONT_");
    }
    return false;
}

static gboolean is_about_macro(const void *flag, const void *name)
{
    return flag_sets_macro(flag, name);
}

static void add_switches(const Scan *scan, GPtrArray *names)
{
    for (uint32_t index = 0; index < scan->tested.count; index++)
        if (macro_turns_opencl_on(scan->tested.items[index]))
            g_ptr_array_add(names, (void *)scan->tested.items[index]);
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
