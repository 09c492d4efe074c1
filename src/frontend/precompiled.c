// KEY.pch has KEY.inputs beside it: a digest of the two files and of the state of each input, then the
// inputs. The compiler's own checks pass over system headers, and crash on a damaged file.
#include "frontend/precompiled.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *key_of(const Compilation *compilation)
{
    uint64_t hash = hash_text(0, take_name(clang_getClangVersion()));
    for (uint32_t i = 0; i < compilation->flags.count; i++)
        hash = hash_text(hash, compilation->flags.items[i]);
    for (uint32_t i = 0; i < compilation->files.count; i++)
        hash = hash_text(hash, compilation->files.items[i].Contents);
    g_autofree char *key = g_strdup_printf("%016" G_GINT64_MODIFIER "x", (guint64)hash);
    return g_intern_string(key);
}

static char *digest_of(const char *path, Names inputs)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file)
        return NULL;
    uint64_t hash = hash_bytes(0, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    for (uint32_t i = 0; i < inputs.count; i++) {
        struct stat status = {0};
        stat(inputs.items[i], &status);
        int64_t state[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        hash = hash_bytes(hash_text(hash, inputs.items[i]), state, sizeof state);
    }
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x", (guint64)hash);
}

static bool load(PrecompiledStore *store, Precompiled *precompiled, const char *list_path)
{
    g_autofree char *list = NULL;
    if (!g_file_get_contents(list_path, &list, NULL, NULL) || !list[0])
        return false;
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    for (char **line = lines + 1; *line; line++)
        LIST_PUSH(&store->arena, &precompiled->inputs, g_intern_string(*line));
    g_autofree char *digest = digest_of(precompiled->path, precompiled->inputs);
    if (g_strcmp0(digest, lines[0]) != 0)
        return false;
    // The files that were used longest ago are the first to be deleted.
    utimensat(AT_FDCWD, precompiled->path, NULL, 0);
    utimensat(AT_FDCWD, list_path, NULL, 0);
    return true;
}

static void note_error(G_GNUC_UNUSED const CompilerError *error, void *has_errors)
{
    *(bool *)has_errors = true;
}

static bool build(PrecompiledStore *store, const Compilation *prelude, Precompiled *precompiled)
{
    Compilation compilation = *prelude;
    compilation.files.capacity = compilation.files.count; // so that the caller's list stays as it is
    add_own_file(&compilation, "empty.h", "");
    unsigned options = CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                       CXTranslationUnit_SkipFunctionBodies;
    CXTranslationUnit tu = compile(store->index, &compilation, OWN_FOLDER "/empty.h", options);
    if (!tu)
        return false;
    for_each_error(tu, note_error, &precompiled->has_errors);
    precompiled->inputs = (Names){0};
    list_inclusions(tu, &store->arena, &precompiled->inputs);
    bool is_saved = !precompiled->has_errors && store->folder &&
                    clang_saveTranslationUnit(tu, precompiled->path, 0) == CXSaveError_None;
    clang_disposeTranslationUnit(tu);
    return is_saved;
}

static void write_list(const Precompiled *precompiled, const char *list_path)
{
    g_autofree char *digest = digest_of(precompiled->path, precompiled->inputs);
    g_autoptr(GString) list = g_string_new(digest);
    for (uint32_t i = 0; i < precompiled->inputs.count; i++)
        g_string_append_printf(list, "\n%s", precompiled->inputs.items[i]);
    g_file_set_contents_full(list_path, list->str, (gssize)list->len, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                             NULL);
}

// The lock on the list only saves work, so nobody waits for it, and it ends with the process that holds it.
static void build_once(PrecompiledStore *store, const Compilation *compilation, Precompiled *precompiled,
                       const char *list_path, BuildPolicy policy)
{
    int lock = store->folder ? open(list_path, O_RDONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0666) : -1;
    bool is_taken = lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (is_taken && policy == BUILD_UNLESS_UNDERWAY)
        precompiled->is_underway = true;
    else if (build(store, compilation, precompiled))
        write_list(precompiled, list_path);
    else
        precompiled->path = NULL;
    if (lock >= 0)
        close(lock);
}

const Precompiled *precompiled_get(PrecompiledStore *store, const Compilation *compilation,
                                   BuildPolicy policy)
{
    const char *key = key_of(compilation), *folder = store->folder ? store->folder : "";
    Precompiled *known = g_hash_table_lookup(store->known, key);
    if (known)
        return known;
    Precompiled precompiled = {arena_printf(&store->arena, "%s/%s.pch", folder, key)};
    g_autofree char *list_path = g_strdup_printf("%s/%s.inputs", folder, key);
    if (!store->folder || !load(store, &precompiled, list_path)) {
        if (policy == BUILD_NEVER)
            return NULL;
        build_once(store, compilation, &precompiled, list_path, policy);
    }
    known = arena_copy(&store->arena, &precompiled, sizeof precompiled);
    if (!known->is_underway)
        g_hash_table_insert(store->known, (void *)key, known);
    return known;
}

static gboolean is_value(G_GNUC_UNUSED void *key, void *value, void *wanted)
{
    return value == wanted;
}

void precompiled_forget(PrecompiledStore *store, const Precompiled *precompiled)
{
    g_hash_table_foreach_remove(store->known, is_value, (void *)precompiled);
}
