// Of several files with the name wanted, the one nearest to the file being parsed wins. A guess never takes
// the place of a system header that is asked for in <brackets>.
#include "project/flags/includes.h"

#include "project/flags/flags.h"

#include <string.h>

typedef struct {
    Disk *disk;
    const Tree *tree;
    const char *path; // of the file being parsed
    GPtrArray *flags;
    GPtrArray *quoted_folders, *folders;  // what those flags search: for "names", and for <names> too
    GHashTable *quoted_guesses, *guesses; // the names that need no second guess
} Search;

bool is_opencl_header(const char *path)
{
    static const char *const names[] = {"cl.h",     "cl.hpp",  "cl2.hpp",  "opencl.hpp", "cl_platform.h",
                                        "cl_ext.h", "cl_gl.h", "cl_icd.h", NULL};
    const char *name = path_name(path);
    const char *folder = name - path >= 3 ? name - 3 : "";
    return g_strv_contains(names, name) || (g_str_has_prefix(folder, "CL/") &&
                                            (g_str_has_prefix(name, "cl_") || g_str_equal(name, "opencl.h")));
}

static bool system_has(Disk *disk, const char *name)
{
    for (const char *const *folder = system_include_folders; *folder; folder++)
        if (disk_find(disk, *folder, name))
            return true;
    return false;
}

static bool shadows_system(Disk *disk, const char *folder)
{
    GHashTableIter names;
    g_hash_table_iter_init(&names, disk_folder(disk, folder)->entries);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);)
        if (path_kind(name) == FILE_HEADER && system_has(disk, name))
            return true;
    return false;
}

// The folder in which `name` is the file at `path`, or NULL.
static const char *folder_for(const char *path, const char *name)
{
    size_t length = strlen(path), name_length = strlen(name);
    if (length <= name_length + 1 || !g_str_has_suffix(path, name) || path[length - name_length - 1] != '/')
        return NULL;
    g_autofree char *folder = g_strndup(path, length - name_length - 1);
    return g_intern_string(folder);
}

static const char *nearest_folder(const Tree *tree, const char *near, const char *name)
{
    const char *best = NULL;
    unsigned best_shared = 0, best_depth = 0;
    for (const TreeFile *file = g_hash_table_lookup(tree->by_name, path_name(name)); file;
         file = file->namesake) {
        unsigned shared = path_shared_depth(file->path, near),
                 depth = path_shared_depth(file->path, file->path);
        const char *folder = NULL;
        if ((shared > best_shared || (shared == best_shared && depth < best_depth)) &&
            (folder = folder_for(file->path, name))) {
            best = folder;
            best_shared = shared;
            best_depth = depth;
        }
    }
    return best;
}

// A large tree is not walked to its end, but its top and the include folders on the way there are always
// tried.
static const char *folder_above(Disk *disk, const char *near, const char *name)
{
    const char *folder = path_parent(near);
    for (const char *root = tree_root(disk, folder);; folder = path_parent(folder)) {
        if (disk_find(disk, folder, name))
            return folder;
        if (disk_find(disk, path_in(folder, "include"), name))
            return path_in(folder, "include");
        if (folder == root)
            return NULL;
    }
}

static const char *guess_folder(Disk *disk, const Tree *tree, const char *near, Include include)
{
    bool is_system = system_has(disk, include.name);
    if ((is_system && !include.is_quoted) || is_opencl_header(include.name) ||
        path_kind(include.name) == FILE_OTHER)
        return NULL;
    const char *folder = nearest_folder(tree, near, include.name);
    if (!is_system)
        return folder ? folder : folder_above(disk, near, include.name);
    // "error.h" may be the project's own, but "time.h" is not the one in some other library's folder.
    return folder && (path_is_within(near, folder) || g_str_has_prefix(path_name(folder), "inc")) ? folder
                                                                                                  : NULL;
}

const char *include_resolve(Disk *disk, const Tree *tree, const char *includer, Include include)
{
    const char *path = include.is_quoted ? disk_find(disk, path_parent(includer), include.name) : NULL;
    if (path || !g_hash_table_contains(tree->by_name, path_name(include.name)))
        return path;
    const char *folder = guess_folder(disk, tree, includer, include);
    return folder ? disk_find(disk, folder, include.name) : NULL;
}

static void note_flag(Search *search, const char *flag)
{
    const char *folder = flag_include_folder(flag);
    if (folder)
        g_ptr_array_add(g_str_has_prefix(flag, "-iquote") ? search->quoted_folders : search->folders,
                        (void *)disk_folder(search->disk, folder));
}

static const char *find_in(const GPtrArray *folders, const char *name)
{
    const char *path = NULL;
    for (unsigned index = 0; !path && index < folders->len; index++)
        path = folder_find(folders->pdata[index], name);
    return path;
}

static const char *find_or_guess(Search *search, const Folder *beside, Include include)
{
    const char *path = NULL;
    if (include.is_quoted && !(path = folder_find(beside, include.name)))
        path = find_in(search->quoted_folders, include.name);
    if (path || (path = find_in(search->folders, include.name)))
        return path;
    if (!g_hash_table_add(include.is_quoted ? search->quoted_guesses : search->guesses, (void *)include.name))
        return NULL;
    const char *folder = guess_folder(search->disk, search->tree, search->path, include);
    if (!folder)
        return NULL;
    // -idirafter is the last choice, since the compiler then takes the headers for the system's.
    const char *option = include.is_quoted                      ? "-iquote"
                         : shadows_system(search->disk, folder) ? "-idirafter"
                                                                : "-I";
    g_autofree char *flag = g_strconcat(option, folder, NULL);
    g_ptr_array_add(search->flags, (void *)g_intern_string(flag));
    note_flag(search, flag);
    return disk_find(search->disk, folder, include.name);
}

IncludeGraph includes_follow(Disk *disk, const Tree *tree, const char *path, const Scan *scan,
                             GPtrArray *flags)
{
    IncludeGraph graph = {g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    g_autoptr(GPtrArray) quoted_folders = g_ptr_array_new();
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GHashTable) quoted_guesses = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) guesses = g_hash_table_new(g_str_hash, g_str_equal);
    Search search = {disk, tree, path, flags, quoted_folders, folders, quoted_guesses, guesses};
    for (unsigned index = 0; index < flags->len; index++)
        note_flag(&search, flags->pdata[index]);

    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)path);
    for (unsigned next = 0; next < queue->len; next++) {
        const Folder *folder = disk_folder(disk, path_parent(queue->pdata[next]));
        if (next > 0) {
            scan = &disk_file(disk, queue->pdata[next])->scan;
            g_hash_table_insert(graph.reached, queue->pdata[next], GUINT_TO_POINTER(graph.found->len));
        }
        for (uint32_t index = 0; index < scan->includes.count; index++) {
            Include include = scan->includes.items[index];
            const char *found = find_or_guess(&search, folder, include);
            if (!found || path_is_system(found)) {
                bool is_there = found || system_has(disk, include.name);
                found = is_there && !g_path_is_absolute(include.name) ? g_intern_string(include.name) : NULL;
            } else if (!g_hash_table_contains(graph.reached, found)) {
                g_hash_table_insert(graph.reached, (void *)found, NULL);
                g_ptr_array_add(queue, (void *)found);
            }
            g_ptr_array_add(graph.found, (void *)found);
        }
    }
    return graph;
}

void include_graph_clear(IncludeGraph *graph)
{
    g_clear_pointer(&graph->reached, g_hash_table_unref);
    g_clear_pointer(&graph->found, g_ptr_array_unref);
}
