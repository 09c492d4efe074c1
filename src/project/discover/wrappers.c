// A wrapper is a function or a macro that sets whichever argument its caller names. Its user includes a
// header of OpenCL code, however indirectly, and names the wrapper. Headers are told by their names alone,
// which is quick in a tree of any size.
#include "project/discover/wrappers.h"

#include "project/discover/calls.h"
#include "project/flags/includes.h"
#include "query/text.h"

static bool includes_any(const Scan *scan, GHashTable *names)
{
    for (uint32_t index = 0; index < scan->includes.count; index++)
        if (g_hash_table_contains(names, path_name(scan->includes.items[index].name)))
            return true;
    return false;
}

static void add_including_headers(Disk *disk, const GPtrArray *files, GHashTable *names)
{
    for (unsigned known = 0; known < g_hash_table_size(names);) {
        known = g_hash_table_size(names);
        for (unsigned index = 0; index < files->len; index++) {
            const TreeFile *file = files->pdata[index];
            if (kind_is_header(file->kind) && includes_any(&disk_file(disk, file->path)->scan, names))
                g_hash_table_add(names, (void *)path_name(file->path));
        }
    }
}

static bool calls_any(const char *content, GHashTable *wrappers)
{
    // Far quicker than to cut the text into tokens, unless the names are many.
    enum { FEW = 64 };
    if (g_hash_table_size(wrappers) <= FEW && !may_name_any(content, wrappers))
        return false;
    char name[128];
    for (CodeText text = {content, strchr(content, 0)}; text.at < text.end;) {
        Slice token = text_token(&text);
        if (slice_is_word(token) && g_hash_table_contains(wrappers, slice_copy(token, name, sizeof name)))
            return true;
    }
    return false;
}

bool may_name_any(const char *text, GHashTable *names)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        if (strstr(text, name))
            return true;
    return false;
}

// A header's function is only read where a source uses it. So those that lead from one header's setter,
// through other headers, are wrappers too.
static GHashTable *find_inline_callers(Disk *disk, const GPtrArray *files, GHashTable *headers)
{
    enum { MOST_LAYERS = 4 };
    GHashTable *wrappers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) layer = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned index = 0; index < files->len; index++) {
        const TreeFile *file = files->pdata[index];
        const Scan *scan = &disk_file(disk, file->path)->scan;
        for (uint32_t i = 0;
             kind_is_header(file->kind) && i < scan->setters.count && !is_opencl_header(file->path); i++)
            g_hash_table_add(layer, (void *)scan->setters.items[i]);
    }
    for (unsigned depth = 0; depth < MOST_LAYERS && g_hash_table_size(layer); depth++) {
        Arena arena = {0};
        Scan found = {0};
        for (unsigned index = 0; index < files->len; index++) {
            const TreeFile *file = files->pdata[index];
            if (!g_hash_table_contains(headers, path_name(file->path)) || is_opencl_header(file->path))
                continue;
            g_autofree char *text = disk_text(disk, file->path);
            if (may_name_any(text, layer))
                scan_calls(&arena, text, layer, &found);
        }
        g_hash_table_remove_all(layer);
        for (uint32_t i = 0; i < found.wrappers.count; i++)
            if (g_hash_table_add(wrappers, (void *)g_intern_string(found.wrappers.items[i])))
                g_hash_table_add(layer, (void *)g_intern_string(found.wrappers.items[i]));
        arena_clear(&arena);
    }
    g_hash_table_remove(wrappers, "main");
    return wrappers;
}

// Of `headers`, those that declare a wrapper or include one that does. Only their includers need be read.
static GHashTable *find_declaring_headers(Disk *disk, const GPtrArray *files, GHashTable *headers,
                                          GHashTable *wrappers)
{
    GHashTable *declaring = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned index = 0; index < files->len && g_hash_table_size(wrappers); index++) {
        const TreeFile *file = files->pdata[index];
        if (!g_hash_table_contains(headers, path_name(file->path)))
            continue;
        g_autofree char *text = disk_text(disk, file->path);
        if (calls_any(text, wrappers))
            g_hash_table_add(declaring, (void *)path_name(file->path));
    }
    add_including_headers(disk, files, declaring);
    return declaring;
}

GHashTable *find_wrapper_users(Disk *disk, const GPtrArray *files)
{
    g_autoptr(GHashTable) headers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) wrappers = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned index = 0; index < files->len; index++) {
        const TreeFile *file = files->pdata[index];
        const Scan *scan = &disk_file(disk, file->path)->scan;
        if (kind_is_header(file->kind) && scan->mentions_opencl)
            g_hash_table_add(headers, (void *)path_name(file->path));
        for (uint32_t wrapper = 0; wrapper < scan->wrappers.count && !is_opencl_header(file->path); wrapper++)
            g_hash_table_add(wrappers, (void *)scan->wrappers.items[wrapper]);
    }
    add_including_headers(disk, files, headers);
    g_autoptr(GHashTable) inline_callers = find_inline_callers(disk, files, headers);
    g_hash_table_remove(wrappers, "main");
    g_autoptr(GHashTable) declaring = find_declaring_headers(disk, files, headers, wrappers);

    // Each user of a header-only library is a long parse of the same code, so a few must stand for all.
    enum { MOST_DISTANT_USERS = 8 };
    GHashTable *users = g_hash_table_new(NULL, NULL);
    for (unsigned index = 0, distant = 0; index < files->len; index++) {
        const TreeFile *file = files->pdata[index];
        const Scan *scan = &disk_file(disk, file->path)->scan;
        if (!kind_is_source(file->kind) || scan->mentions_opencl || !includes_any(scan, headers))
            continue;
        g_autofree char *text =
            !scan->calls.count && includes_any(scan, declaring) ? disk_text(disk, file->path) : NULL;
        if (scan->calls.count || (text && calls_any(text, wrappers)))
            g_hash_table_add(users, (void *)file);
        else if (text && distant < MOST_DISTANT_USERS && calls_any(text, inline_callers))
            distant += g_hash_table_add(users, (void *)file);
    }
    return users;
}
