// Links to folders are followed only where the user names them, so no walk can loop or stray.
#include "project/discover/tree.h"

#include "project/discover/ignore.h"
#include "project/discover/tracked.h"
#include "project/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

// How many names are looked at outside the paths given, nearest first.
enum { SURROUNDINGS_BUDGET = 4000 };

typedef enum {
    WALK_INPUTS,
    WALK_KERNELS,      // every file counts, whatever its name
    WALK_SURROUNDINGS, // until the budget is spent
} WalkMode;

typedef struct {
    const char *folder;
    const Ignore *ignored; // by the folders above
    Tracked *tracked;      // of its repository; may be NULL
    bool is_ignored;       // itself, so that only its tracked files count
} Visit;

typedef struct {
    Tree *tree;
    Disk *disk;
    GHashTable *files;        // path to TreeFile
    GHashTable *visited;      // folders
    GHashTable *repositories; // folder to Tracked
    LIST(Visit) surroundings;
    long budget;
} Walk;

static const char *const build_files[] = {"CMakeLists.txt", "Makefile",  "makefile",   "Makefile.am",
                                          "meson.build",    "configure", "SConstruct", "BUILD.bazel",
                                          ".cllint.json",   NULL};
// Folders that are seldom a whole project.
static const char *const part_names[] = {"src", "source", "sources", "host", "include", "inc", NULL};

static bool has_build_file(Disk *disk, const char *path)
{
    const Folder *folder = disk_folder(disk, path);
    for (const char *const *name = build_files; *name; name++)
        if (folder_entry(folder, *name))
            return true;
    return false;
}

static bool is_shared_folder(const char *folder)
{
    return !folder[1] || g_str_equal(folder, g_get_home_dir()) || g_str_equal(folder, g_get_tmp_dir());
}

const char *tree_root(Disk *disk, const char *folder)
{
    const char *root = folder, *current = path_in(NULL, ".");
    for (const char *above = folder; !is_shared_folder(above); above = path_parent(above)) {
        if (folder_entry(disk_folder(disk, above), ".git"))
            return above;
        bool is_next = above == path_parent(root);
        if (above == current || (is_next && g_strv_contains(part_names, path_name(root))) ||
            (path_shared_depth(root, root) - path_shared_depth(above, above) <= 2 &&
             has_build_file(disk, above)))
            root = above;
    }
    return root;
}

// The patterns that the folders above `folder` lay down, up to `root`.
static const Ignore *inherited_patterns(Walk *walk, const char *folder, const char *root)
{
    Arena *arena = &walk->tree->arena;
    if (folder == root)
        return ignore_add_file(arena, NULL, root, path_in(root, ".git/info/exclude"));
    const char *parent = path_parent(folder);
    const Ignore *above = inherited_patterns(walk, parent, root);
    above = ignore_add_file(arena, above, parent, path_in(parent, ".gitignore"));
    // Whoever names an ignored folder wants what is in it.
    return ignore_matches(above, folder, true) ? NULL : above;
}

// NULL unless the folder is the top of a repository.
static Tracked *tracked_in(Walk *walk, const char *folder)
{
    if (!g_hash_table_contains(walk->repositories, folder) &&
        folder_entry(disk_folder(walk->disk, folder), ".git"))
        g_hash_table_insert(walk->repositories, (void *)folder, tracked_new(folder));
    return g_hash_table_lookup(walk->repositories, folder);
}

static Visit first_visit(Walk *walk, const char *folder, const char *root)
{
    return (Visit){folder, inherited_patterns(walk, folder, root), tracked_in(walk, root)};
}

static TreeFile *add_file(Walk *walk, const char *path, FileKind kind)
{
    TreeFile *file = g_hash_table_lookup(walk->files, path);
    if (!file) {
        file = ARENA_NEW(&walk->tree->arena, TreeFile);
        *file = (TreeFile){path, kind};
        g_hash_table_insert(walk->files, (void *)path, file);
        LIST_PUSH(&walk->tree->arena, &walk->tree->files, file);
    }
    return file;
}

static void walk_folder(Walk *walk, Visit visit, WalkMode mode);

static void walk_entry(Walk *walk, Visit visit, const char *name, EntryKind entry, WalkMode mode)
{
    bool is_folder = entry == ENTRY_FOLDER;
    FileKind kind = path_kind(name);
    if (mode == WALK_KERNELS && (kind == FILE_OTHER || kind == FILE_FOREIGN))
        kind = FILE_TEXT;
    if (name[0] == '.' ||
        (!is_folder && (kind == FILE_OTHER || (kind == FILE_FOREIGN && mode != WALK_INPUTS))))
        return;
    const char *path = path_in(visit.folder, name);
    if (entry == ENTRY_LINK && g_file_test(path, G_FILE_TEST_IS_DIR))
        return;
    // What is ignored or excluded is not checked, but other files may still include it or load it.
    bool matches =
        mode != WALK_KERNELS && (visit.is_ignored || ignore_matches(visit.ignored, path, is_folder));
    bool is_ignored = matches && !(visit.tracked && is_tracked(visit.tracked, path));
    bool is_input =
        mode == WALK_INPUTS && !is_ignored && !ignore_matches(walk->tree->excludes, path, is_folder);
    Visit below = {path, visit.ignored, visit.tracked, matches};
    if (!is_folder)
        add_file(walk, path, kind)->is_input |= is_input;
    else if (is_input || mode == WALK_KERNELS)
        walk_folder(walk, below, mode);
    else if (!is_ignored)
        LIST_PUSH(&walk->tree->arena, &walk->surroundings, below);
}

static void walk_folder(Walk *walk, Visit visit, WalkMode mode)
{
    if (mode != WALK_KERNELS && !g_hash_table_add(walk->visited, (void *)visit.folder))
        return;
    const Folder *folder = disk_folder(walk->disk, visit.folder);
    if (folder->error && mode == WALK_INPUTS)
        LIST_PUSH(&walk->tree->arena, &walk->tree->unreadable_folders, visit.folder);
    if (folder_entry(folder, "CACHEDIR.TAG"))
        return;
    if (folder_entry(folder, ".git"))
        visit = first_visit(walk, visit.folder, visit.folder);
    if (folder_entry(folder, ".gitignore"))
        visit.ignored = ignore_add_file(&walk->tree->arena, visit.ignored, visit.folder,
                                        path_in(visit.folder, ".gitignore"));
    unsigned count;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(folder->entries, &count);
    qsort(names, count, sizeof *names, path_compare);
    for (unsigned index = 0; index < count; index++)
        walk_entry(walk, visit, names[index], folder_entry(folder, names[index]), mode);
    if (mode == WALK_SURROUNDINGS)
        walk->budget -= count;
}

static void walk_queued_surroundings(Walk *walk)
{
    for (uint32_t index = 0; index < walk->surroundings.count && walk->budget > 0; index++)
        walk_folder(walk, walk->surroundings.items[index], WALK_SURROUNDINGS);
    walk->surroundings.count = 0;
}

static void walk_around(Walk *walk, const char *folder)
{
    const char *root = tree_root(walk->disk, folder);
    // The folder of a file is read whatever the budget, since its kernels are most likely there.
    walk_folder(walk, first_visit(walk, folder, root), WALK_SURROUNDINGS);
    for (walk_queued_surroundings(walk); folder != root && walk->budget > 0; walk_queued_surroundings(walk)) {
        folder = path_parent(folder);
        walk_folder(walk, first_visit(walk, folder, root), WALK_SURROUNDINGS);
    }
}

// Folders above the current one do not count, or "--exclude work" would take all of a project in ~/work.
bool tree_excludes(const Tree *tree, const char *path, bool is_folder)
{
    for (const char *current = tree->excludes ? path_in(NULL, ".") : path; !path_is_within(current, path);
         path = path_parent(path), is_folder = true)
        if (ignore_matches(tree->excludes, path, is_folder))
            return true;
    return false;
}

// Gives the folder that the path is or is in, or NULL.
static const char *walk_path(Walk *walk, const char *given, WalkMode mode, GError **error)
{
    const char *path = path_in(NULL, given);
    struct stat status = {0};
    int failure = stat(given, &status) != 0 ? errno : 0;
    if (failure && !disk_file(walk->disk, path)->overlay) {
        project_fail(error, "%s: %s", given, g_strerror(failure));
        return NULL;
    }
    bool is_folder = S_ISDIR(status.st_mode);
    bool is_input = mode == WALK_INPUTS && !tree_excludes(walk->tree, path, is_folder);
    if (!is_folder) {
        TreeFile *file = add_file(walk, path, mode == WALK_KERNELS ? FILE_KERNEL : path_kind(path));
        file->is_input |= is_input;
        file->is_named |= is_input;
        return path_parent(path);
    }
    if (is_input || mode == WALK_KERNELS)
        walk_folder(walk, first_visit(walk, path, tree_root(walk->disk, path)), mode);
    return path;
}

static bool walk_paths(Walk *walk, const ProjectOptions *options, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    for (char **given = options->paths; given && *given; given++) {
        const char *folder = walk_path(walk, *given, WALK_INPUTS, error);
        if (!folder)
            return false;
        g_ptr_array_add(folders, (void *)folder);
    }
    for (char **given = options->kernel_paths; given && *given; given++)
        if (!walk_path(walk, *given, WALK_KERNELS, error))
            return false;
    g_ptr_array_sort(folders, path_compare);
    for (unsigned index = 0; index < folders->len; index++)
        if (index == 0 || folders->pdata[index] != folders->pdata[index - 1])
            walk_around(walk, folders->pdata[index]);
    return true;
}

static const Ignore *read_excludes(Arena *arena, char **patterns)
{
    const Ignore *excludes = NULL;
    for (; patterns && *patterns; patterns++) {
        const char *pattern = *patterns;
        const char *folder = g_path_is_absolute(pattern) ? "/" : path_in(NULL, ".");
        excludes = ignore_add(arena, excludes, folder, pattern + g_str_has_prefix(pattern, "./"));
    }
    return excludes;
}

static int compare_files(const void *a, const void *b)
{
    return strcmp((*(TreeFile *const *)a)->path, (*(TreeFile *const *)b)->path);
}

bool tree_find(Tree *tree, Disk *disk, const ProjectOptions *options, GError **error)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) repositories =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tracked_free);
    Walk walk = {tree, disk, files, visited, repositories, .budget = SURROUNDINGS_BUDGET};
    tree->excludes = read_excludes(&tree->arena, options->excludes);
    tree->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    if (!walk_paths(&walk, options, error))
        return false;
    if (tree->files.count)
        qsort(tree->files.items, tree->files.count, sizeof *tree->files.items, compare_files);
    for (uint32_t index = tree->files.count; index-- > 0;) {
        TreeFile *file = tree->files.items[index];
        file->namesake = g_hash_table_lookup(tree->by_name, path_name(file->path));
        g_hash_table_insert(tree->by_name, (void *)path_name(file->path), file);
    }
    return true;
}

void tree_clear(Tree *tree)
{
    g_hash_table_unref(tree->by_name);
    arena_clear(&tree->arena);
}
