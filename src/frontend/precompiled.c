// KEY.inputs holds the name of the precompiled file, a digest of the state of its inputs, and the inputs.
// That name is a hash of the content, so a file never changes under a layer that was built on it. The
// compiler's own checks pass over system headers, and crash on a damaged file.
#include "frontend/precompiled.h"

#include "base/hash.h"
#include "base/path.h"
#include "frontend/frontend.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Past this, whoever is building the same one may have been stopped.
enum { LONGEST_WAIT_MILLISECONDS = 2000 };

PrecompiledStore precompiled_store_new(const char *folder)
{
    return (PrecompiledStore){clang_createIndex(true, false), g_intern_string(folder),
                              g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL), sources_new()};
}

void precompiled_store_clear(PrecompiledStore *store)
{
    clang_disposeIndex(store->index);
    g_hash_table_unref(store->known);
    g_hash_table_unref(store->inputs);
    sources_free(store->texts);
    arena_clear(&store->arena);
}

static const char *hash_name(uint64_t hash)
{
    g_autofree char *name = g_strdup_printf("%016" G_GINT64_MODIFIER "x", (guint64)hash);
    return g_intern_string(name);
}

// Where the compiler looks before it comes to the system's own headers.
static GStrv early_folders(const Compilation *compilation)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_strv_builder_add(folders, "/usr/local/include");
    for (uint32_t i = 0; i < compilation->flags.count; i++)
        if (g_str_has_prefix(compilation->flags.items[i], "-isystem"))
            g_strv_builder_add(folders, compilation->flags.items[i] + strlen("-isystem"));
    for (const char *const *name = include_path_variables; *name; name++) {
        g_auto(GStrv) listed = g_strsplit(g_getenv(*name) ? g_getenv(*name) : "", ":", -1);
        g_strv_builder_addv(folders, (const char **)listed);
    }
    return g_strv_builder_end(folders);
}

static const char *key_of(const Compilation *compilation)
{
    uint64_t hash = hash_include_paths(hash_text(0, take_name(clang_getClangVersion())));
    for (uint32_t i = 0; i < compilation->flags.count; i++)
        hash = hash_text(hash, compilation->flags.items[i]);
    for (uint32_t i = 0; i < compilation->files.count; i++)
        hash = hash_text(hash, compilation->files.items[i].Contents);
    return hash_name(hash);
}

// Where a file with the content of that at `path` belongs; NULL where it cannot be read.
static const char *place_for(PrecompiledStore *store, const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file)
        return NULL;
    uint64_t hash = hash_bytes(0, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    return arena_printf(&store->arena, "%s/%s.pch", store->folder, hash_name(hash));
}

// Which of the inputs the folder would hide, by their names alone or in a folder such as CL.
static uint64_t hash_rivals(uint64_t hash, const char *folder, Names inputs)
{
    int opened = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (uint32_t i = 0; opened >= 0 && i < inputs.count; i++) {
        const char *path = inputs.items[i], *slash = strchr(path, 0);
        for (int depth = 0; depth < 2 && (slash = memrchr(path, '/', slash - path)); depth++)
            if (faccessat(opened, slash + 1, F_OK, 0) == 0)
                hash = hash_text(hash_text(hash, folder), slash);
    }
    if (opened >= 0)
        close(opened);
    return hash;
}

static const char *digest_of(const Compilation *compilation, Names inputs)
{
    uint64_t hash = 0;
    g_auto(GStrv) folders = early_folders(compilation);
    for (char **folder = folders; *folder; folder++)
        hash = hash_rivals(hash, *folder, inputs);
    for (uint32_t i = 0; i < inputs.count; i++) {
        struct stat status = {0};
        stat(inputs.items[i], &status);
        int64_t state[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        hash = hash_bytes(hash_text(hash, inputs.items[i]), state, sizeof state);
    }
    return hash_name(hash);
}

// The files that were used longest ago are the first to be deleted. The compiler refuses a layer once the
// date of the one below has changed, unless that date was zero.
static void mark_used(const char *path)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {0}}, 0);
}

static bool load(PrecompiledStore *store, const Compilation *compilation, const char *list_path,
                 Precompiled *precompiled)
{
    g_autofree char *list = NULL;
    if (!list_path || !g_file_get_contents(list_path, &list, NULL, NULL))
        return false;
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    if (g_strv_length(lines) < 2)
        return false;
    Precompiled found = {arena_printf(&store->arena, "%s/%s", store->folder, lines[0])};
    for (char **line = lines + 2; *line; line++)
        LIST_PUSH(&store->arena, &found.inputs, g_intern_string(*line));
    if (!g_str_equal(digest_of(compilation, found.inputs), lines[1]) ||
        g_strcmp0(place_for(store, found.path), found.path) != 0)
        return false;
    mark_used(found.path);
    mark_used(list_path);
    *precompiled = found;
    return true;
}

static void note_error(G_GNUC_UNUSED const CompilerError *error, void *has_errors)
{
    *(bool *)has_errors = true;
}

// NULL where it fails.
static const char *save(PrecompiledStore *store, CXTranslationUnit tu)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *draft = g_build_filename(store->folder, unique, NULL);
    const char *path =
        clang_saveTranslationUnit(tu, draft, 0) == CXSaveError_None ? place_for(store, draft) : NULL;
    mark_used(draft);
    return path && rename(draft, path) == 0 ? path : NULL;
}

// In place, since it is also the lock. A torn one fails its digest.
static void write_list(const Compilation *compilation, const Precompiled *precompiled, const char *list_path)
{
    g_autoptr(GString) list = g_string_new(path_name(precompiled->path));
    g_string_append_printf(list, "\n%s", digest_of(compilation, precompiled->inputs));
    for (uint32_t i = 0; i < precompiled->inputs.count; i++)
        g_string_append_printf(list, "\n%s", precompiled->inputs.items[i]);
    g_file_set_contents_full(list_path, list->str, (gssize)list->len, G_FILE_SET_CONTENTS_NONE, 0666, NULL);
}

static Precompiled build(PrecompiledStore *store, const Compilation *prelude, const char *list_path)
{
    Precompiled precompiled = {0};
    Compilation compilation = *prelude;
    compilation.files.capacity = compilation.files.count; // so that the caller's list stays as it is
    add_own_file(&compilation, "empty.h", "");
    unsigned options = CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                       CXTranslationUnit_SkipFunctionBodies;
    CXTranslationUnit tu = compile(store->index, &compilation, OWN_FOLDER "/empty.h", options);
    if (!tu)
        return precompiled;
    for_each_error(tu, note_error, &precompiled.has_errors);
    list_inclusions(tu, &store->arena, &precompiled.inputs);
    if (!precompiled.has_errors && list_path && (precompiled.path = save(store, tu)))
        write_list(prelude, &precompiled, list_path);
    clang_disposeTranslationUnit(tu);
    return precompiled;
}

static bool is_taken(int lock)
{
    return lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

// The lock only saves work, and it ends with the process that holds it.
static Precompiled build_once(PrecompiledStore *store, const Compilation *compilation, const char *list_path,
                              BuildPolicy policy)
{
    int lock = list_path ? open(list_path, O_RDONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0666) : -1;
    Precompiled precompiled = {.is_underway = policy == BUILD_UNLESS_UNDERWAY && is_taken(lock)};
    for (int waited = 0; !precompiled.is_underway && waited < LONGEST_WAIT_MILLISECONDS && is_taken(lock);
         waited++)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    if (!precompiled.is_underway && !load(store, compilation, list_path, &precompiled))
        precompiled = build(store, compilation, list_path);
    if (lock >= 0)
        close(lock);
    return precompiled;
}

const Precompiled *precompiled_get(PrecompiledStore *store, const Compilation *compilation,
                                   BuildPolicy policy)
{
    static const Precompiled underway = {.is_underway = true};
    const char *key = key_of(compilation);
    Precompiled *known = g_hash_table_lookup(store->known, key);
    if (known)
        return known;
    g_autofree char *list_path = store->folder ? g_strdup_printf("%s/%s.inputs", store->folder, key) : NULL;
    Precompiled precompiled;
    if (!load(store, compilation, list_path, &precompiled)) {
        if (policy == BUILD_NEVER)
            return NULL;
        precompiled = build_once(store, compilation, list_path, policy);
    }
    if (precompiled.is_underway)
        return &underway;
    known = arena_copy(&store->arena, &precompiled, sizeof precompiled);
    g_hash_table_insert(store->known, (void *)key, known);
    for (uint32_t i = 0; i < known->inputs.count; i++)
        g_hash_table_add(store->inputs, (void *)known->inputs.items[i]);
    return known;
}

void precompiled_forget(PrecompiledStore *store)
{
    g_hash_table_remove_all(store->known);
}

Slice precompiled_text(PrecompiledStore *store, const char *path)
{
    return g_hash_table_contains(store->inputs, path) ? source_file(store->texts, path) : (Slice){0};
}
