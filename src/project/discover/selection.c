// A source file is parsed if it mentions OpenCL or holds a kernel. One that does neither is parsed only as a
// companion of those: it calls their wrappers, or reads their kernel files. Companions come in groups (the
// includers of one header, the files of one folder), and a large group is a sign that it has another purpose.
// The users of a wrapper that sets arguments are parsed however many they are.
#include "project/discover/selection.h"

#include "project/discover/wrappers.h"
#include "project/flags/includes.h"
#include "project/parallel.h"

#include <string.h>

enum { LARGEST_GROUP = 8, LARGEST_COMPANION = 64 << 10 };

typedef struct {
    const TreeFile *file;
    const DiskFile *content;
    bool is_chosen;
} Candidate;

typedef struct {
    Disk *disk;
    const Tree *tree;
    GHashTable *folders;  // that hold a source that mentions OpenCL
    GHashTable *included; // the headers that those sources include
    GHashTable *wrappers; // the headers that mention OpenCL, or that such a source of their name includes
    GHashTable *names;    // of the wrappers
    GHashTable *groups;   // a header or a folder to its companions, in a GPtrArray
} Companions;

static void read_candidate(void *item, void *disk)
{
    Candidate *candidate = item;
    candidate->content = disk_file(disk, candidate->file->path);
}

// As gpu.c and gpu.h are.
static bool are_namesakes(const char *a, const char *b)
{
    return strncmp(path_name(a), path_name(b), strcspn(path_name(a), ".") + 1) == 0;
}

static void add_wrapper(Companions *companions, const char *header)
{
    g_hash_table_add(companions->wrappers, (void *)header);
    g_hash_table_add(companions->names, (void *)path_name(header));
}

static void note_opencl_source(Companions *companions, const Candidate *source)
{
    const char *path = source->file->path;
    const Scan *scan = &source->content->scan;
    g_hash_table_add(companions->folders, (void *)path_parent(path));
    for (uint32_t index = 0; index < scan->includes.count; index++) {
        const char *header =
            include_resolve(companions->disk, companions->tree, path, scan->includes.items[index]);
        if (!header)
            continue;
        g_hash_table_add(companions->included, (void *)header);
        if (are_namesakes(path, header))
            add_wrapper(companions, header);
    }
}

static void join_group(Companions *companions, const char *key, Candidate *candidate)
{
    GPtrArray *group = g_hash_table_lookup(companions->groups, key);
    if (!group)
        g_hash_table_insert(companions->groups, (void *)key, group = g_ptr_array_new());
    g_ptr_array_add(group, candidate);
}

// The header through which the candidate has to do with OpenCL, if `include` names one.
static const char *linking_header(const Companions *companions, const Candidate *candidate, Include include)
{
    const TreeFile *file = candidate->file;
    bool may_help = candidate->content->scan.reads_files && are_namesakes(file->path, include.name);
    // The headers around a named file have not been read yet, so any of its includes may be a wrapper.
    if (!may_help && !file->is_named && !g_hash_table_contains(companions->names, path_name(include.name)))
        return NULL;
    const char *header = include_resolve(companions->disk, companions->tree, file->path, include);
    bool links = header && (g_hash_table_contains(companions->wrappers, header) ||
                            (may_help && g_hash_table_contains(companions->included, header)) ||
                            disk_file(companions->disk, header)->scan.mentions_opencl);
    return links ? header : NULL;
}

static void join_groups(Companions *companions, Candidate *candidate)
{
    const Scan *scan = &candidate->content->scan;
    for (uint32_t index = 0; index < scan->includes.count; index++) {
        const char *header = linking_header(companions, candidate, scan->includes.items[index]);
        if (header)
            join_group(companions, header, candidate);
    }
    const char *folder = path_parent(candidate->file->path);
    if (g_hash_table_contains(companions->folders, folder))
        join_group(companions, folder, candidate);
}

static void choose_from_group(void *key, void *value, void *data)
{
    const GPtrArray *group = value;
    bool is_folder = g_hash_table_contains(((Companions *)data)->folders, key);
    for (unsigned index = 0; group->len <= LARGEST_GROUP && index < group->len; index++) {
        Candidate *candidate = group->pdata[index];
        const Scan *scan = &candidate->content->scan;
        candidate->is_chosen |= candidate->content->size <= LARGEST_COMPANION &&
                                (!is_folder || scan->reads_files || scan->has_main);
    }
}

static void choose_sources(Disk *disk, const Tree *tree, const GPtrArray *candidates, GHashTable *users)
{
    g_autoptr(GHashTable) folders = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) included = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) wrappers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Companions companions = {disk, tree, folders, included, wrappers, names, groups};
    Candidate **first = (Candidate **)candidates->pdata, **end = first + candidates->len;

    for (Candidate **each = first; each < end; each++) {
        const Scan *scan = &(*each)->content->scan;
        (*each)->is_chosen =
            scan->mentions_opencl || scan->holds_kernel || g_hash_table_contains(users, (*each)->file);
        if (kind_is_source((*each)->file->kind) && scan->mentions_opencl)
            note_opencl_source(&companions, *each);
        else if (scan->mentions_opencl)
            add_wrapper(&companions, (*each)->file->path);
    }
    for (Candidate **each = first; each < end; each++)
        if (kind_is_source((*each)->file->kind) && !(*each)->is_chosen)
            join_groups(&companions, *each);
    g_hash_table_foreach(groups, choose_from_group, &companions);
}

static void sort_out(Selection *selection, const Candidate *candidate)
{
    const TreeFile *file = candidate->file;
    const Scan *scan = &candidate->content->scan;
    bool counts = kind_is_source(file->kind) || file->is_named;
    bool calls_opencl =
        (scan->calls_opencl || (scan->calls.count && scan->mentions_opencl)) && !is_opencl_header(file->path);
    if (candidate->content->problem) {
        if (file->is_named || candidate->content->is_unseen ||
            (counts ? scan->mentions_opencl : calls_opencl))
            LIST_PUSH(&selection->arena, &selection->unreadable, file);
        else
            selection->unrelated += counts;
    } else if (scan->is_kernel) {
        LIST_PUSH(&selection->arena, &selection->kernels, file);
    } else if (kind_is_source(file->kind) && candidate->is_chosen) {
        LIST_PUSH(&selection->arena, &selection->sources, file);
    } else if (file->is_named ? candidate->is_chosen : calls_opencl) {
        LIST_PUSH(&selection->arena, &selection->headers, file);
    } else {
        selection->unrelated += counts;
    }
}

static unsigned hash_identity(const void *file)
{
    return ((const DiskFile *)file)->inode;
}

static gboolean same_identity(const void *a, const void *b)
{
    const DiskFile *left = a, *right = b;
    return left->inode == right->inode && left->device == right->device;
}

Selection select_files(Disk *disk, const Tree *tree, unsigned jobs)
{
    Selection selection = {0};
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (uint32_t index = 0; index < tree->files.count; index++) {
        const TreeFile *file = tree->files.items[index];
        if (file->is_input && file->kind == FILE_FOREIGN && disk_file(disk, file->path)->scan.mentions_opencl)
            LIST_PUSH(&selection.arena, &selection.foreign, file);
        if (!file->is_input || (!kind_is_source(file->kind) && !kind_is_header(file->kind)))
            continue;
        g_ptr_array_add(files, (void *)file);
        g_ptr_array_add(candidates, arena_copy(&selection.arena, &(Candidate){file}, sizeof(Candidate)));
    }
    parallel_for(jobs, candidates->pdata, candidates->len, read_candidate, disk);
    g_autoptr(GHashTable) users = find_wrapper_users(disk, files);
    choose_sources(disk, tree, candidates, users);

    // A file that links give several names is checked once.
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_identity, same_identity);
    for (unsigned index = 0; index < candidates->len; index++) {
        const Candidate *candidate = candidates->pdata[index];
        if (candidate->content->problem || g_hash_table_add(seen, (void *)candidate->content))
            sort_out(&selection, candidate);
    }
    return selection;
}
