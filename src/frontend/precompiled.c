// KEY.inputs holds the name of the precompiled file, a digest of the state of its inputs, the inputs and the
// errors. That name is a hash of the content, so a file never changes under a layer that was built on it. The
// compiler's own checks pass over system headers, and crash on a damaged file.
#include "frontend/precompiled.h"

#include "base/hash.h"
#include "base/lexer.h"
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

// The digest, the file's name, the inputs, the user's headers, the errors and the bookmarks.
#define LIST_TYPE "(ayayaayaaya(ayuaybb)a(ayu))"

typedef struct {
    PrecompiledStore *store;
    const Compilation *compilation;
    bool is_projects;
    const char *list_path; // NULL where nothing is saved
} Wanted;

static Precompiled *precompiled_new(void)
{
    Precompiled *precompiled = g_new(Precompiled, 1);
    *precompiled = (Precompiled){.input_set = g_hash_table_new(NULL, NULL),
                                 .mentions = g_hash_table_new(NULL, NULL),
                                 .texts = sources_new()};
    return precompiled;
}

static void precompiled_free(Precompiled *precompiled)
{
    g_hash_table_unref(precompiled->input_set);
    g_hash_table_unref(precompiled->mentions);
    sources_free(precompiled->texts);
    arena_clear(&precompiled->arena);
    g_free(precompiled);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Precompiled, precompiled_free)

PrecompiledStore precompiled_store_new(const char *folder)
{
    return (PrecompiledStore){clang_createIndex(true, false), g_intern_string(folder),
                              g_hash_table_new(NULL, NULL),
                              g_ptr_array_new_with_free_func((GDestroyNotify)precompiled_free)};
}

void precompiled_store_clear(PrecompiledStore *store)
{
    clang_disposeIndex(store->index);
    g_hash_table_unref(store->known);
    g_ptr_array_unref(store->all);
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

static const char *key_of(const Compilation *compilation, const char *stamp)
{
    uint64_t hash = hash_include_paths(hash_text(hash_text(0, stamp), take_name(clang_getClangVersion())));
    for (uint32_t i = 0; i < compilation->flags.count; i++)
        if (!stamp || !names_users_folder(compilation->flags.items[i]))
            hash = hash_text(hash, compilation->flags.items[i]);
    for (uint32_t i = 0; i < compilation->files.count; i++)
        hash = hash_text(hash, compilation->files.items[i].Contents);
    return hash_name(hash);
}

// Where a file with the content of that at `path` belongs; NULL where it cannot be read.
static const char *place_for(const PrecompiledStore *store, const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file)
        return NULL;
    uint64_t hash = hash_bytes(0, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    g_autofree char *place = g_strdup_printf("%s/%s.pch", store->folder, hash_name(hash));
    return g_intern_string(place);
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

static uint64_t hash_errors(uint64_t hash, const CompilerErrors *errors, GStrv folders)
{
    for (uint32_t i = 0; i < errors->count; i++) {
        const CompilerError *error = &errors->items[i];
        uint32_t numbers[] = {error->offset, error->is_in_system_header, error->is_directive};
        hash = hash_bytes(hash_text(hash_text(hash, error->path), error->message), numbers, sizeof numbers);
        const char *missing = missing_header(error);
        for (char **folder = folders; missing && *folder; folder++)
            hash = hash_number(hash, access(path_in(*folder, missing), F_OK));
        hash = hash_number(hash, missing && access(path_in("/usr/include", missing), F_OK));
    }
    return hash;
}

static int64_t nanoseconds(struct timespec time)
{
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

// An edit can keep a header's size and date, but not the time of its last change. A header that changed after
// `read_at` was perhaps read in another state, and gives a digest that will never hold again.
static const char *digest_of(const Wanted *wanted, const Precompiled *precompiled, int64_t read_at)
{
    g_auto(GStrv) folders = early_folders(wanted->compilation);
    uint64_t hash = hash_errors(0, &precompiled->errors, folders);
    for (char **folder = folders; *folder; folder++)
        hash = hash_rivals(hash, *folder, precompiled->inputs);
    for (uint32_t i = 0; i < precompiled->headers.count; i++)
        hash = hash_text(hash, precompiled->headers.items[i]);
    for (uint32_t i = 0; i < precompiled->bookmarks.count; i++)
        hash = hash_number(hash_text(hash, precompiled->bookmarks.items[i].path),
                           precompiled->bookmarks.items[i].offset);
    for (uint32_t i = 0; i < precompiled->inputs.count; i++) {
        struct stat status = {0};
        stat(precompiled->inputs.items[i], &status);
        int64_t changed = wanted->is_projects ? nanoseconds(status.st_ctim) : 0;
        int64_t state[] = {status.st_size, nanoseconds(status.st_mtim), MIN(changed, read_at)};
        hash = hash_bytes(hash_text(hash, precompiled->inputs.items[i]), state, sizeof state);
    }
    return hash_name(hash);
}

static bool is_current(const Wanted *wanted, const Precompiled *precompiled)
{
    return digest_of(wanted, precompiled, INT64_MAX) == precompiled->digest;
}

// The files that were used longest ago are the first to be deleted. The compiler refuses a layer once the
// date of the one below has changed, unless that date was zero.
static void mark_used(const char *path)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {0}}, 0);
}

static void add_names(Arena *arena, Names *names, const char **texts)
{
    for (const char **text = texts; *text; text++)
        LIST_PUSH(arena, names, g_intern_string(*text));
}

// NULL where there is none, or it is outdated.
static Precompiled *load(const Wanted *wanted)
{
    char *bytes;
    size_t length;
    if (!wanted->list_path || !g_file_get_contents(wanted->list_path, &bytes, &length, NULL))
        return NULL;
    g_autoptr(GVariant) list =
        g_variant_new_from_data(G_VARIANT_TYPE(LIST_TYPE), bytes, length, false, g_free, bytes);
    const char *digest, *name, *path, *message;
    g_autofree const char **inputs = NULL, **headers = NULL;
    g_autoptr(GVariantIter) errors = NULL, bookmarks = NULL;
    g_variant_get(list, "(^&ay^&ay^a&ay^a&aya(ayuaybb)a(ayu))", &digest, &name, &inputs, &headers, &errors,
                  &bookmarks);

    g_autoptr(Precompiled) found = precompiled_new();
    found->digest = g_intern_string(digest);
    found->path = arena_printf(&found->arena, "%s/%s", wanted->store->folder, name);
    add_names(&found->arena, &found->inputs, inputs);
    add_names(&found->arena, &found->headers, headers);
    uint32_t offset;
    gboolean is_in_system_header, is_directive;
    while (g_variant_iter_next(errors, "(^&ayu^&aybb)", &path, &offset, &message, &is_in_system_header,
                               &is_directive))
        LIST_PUSH(&found->arena, &found->errors,
                  (CompilerError){*path ? g_intern_string(path) : NULL, offset, g_intern_string(message),
                                  is_in_system_header, is_directive});
    while (g_variant_iter_next(bookmarks, "(^&ayu)", &path, &offset))
        LIST_PUSH(&found->arena, &found->bookmarks, (Bookmark){g_intern_string(path), offset});
    if (!is_current(wanted, found) || g_strcmp0(place_for(wanted->store, found->path), found->path) != 0)
        return NULL;
    mark_used(found->path);
    mark_used(wanted->list_path);
    return g_steal_pointer(&found);
}

// NULL where it fails.
static const char *save(const PrecompiledStore *store, CXTranslationUnit tu)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *draft = g_build_filename(store->folder, unique, NULL);
    const char *path =
        clang_saveTranslationUnit(tu, draft, 0) == CXSaveError_None ? place_for(store, draft) : NULL;
    mark_used(draft);
    return path && rename(draft, path) == 0 ? path : NULL;
}

// In place, since it is also the lock. A torn one fails its digest.
static void write_list(const Precompiled *precompiled, const char *list_path)
{
    GVariantBuilder errors, bookmarks;
    g_variant_builder_init(&errors, G_VARIANT_TYPE("a(ayuaybb)"));
    for (uint32_t i = 0; i < precompiled->errors.count; i++) {
        const CompilerError *error = &precompiled->errors.items[i];
        g_variant_builder_add(&errors, "(^ayu^aybb)", error->path ? error->path : "", error->offset,
                              error->message, error->is_in_system_header, error->is_directive);
    }
    g_variant_builder_init(&bookmarks, G_VARIANT_TYPE("a(ayu)"));
    for (uint32_t i = 0; i < precompiled->bookmarks.count; i++)
        g_variant_builder_add(&bookmarks, "(^ayu)", precompiled->bookmarks.items[i].path,
                              precompiled->bookmarks.items[i].offset);
    g_autoptr(GVariant) list =
        g_variant_new("(^ay^ay@aay@aaya(ayuaybb)a(ayu))", precompiled->digest, path_name(precompiled->path),
                      g_variant_new_bytestring_array(precompiled->inputs.items, precompiled->inputs.count),
                      g_variant_new_bytestring_array(precompiled->headers.items, precompiled->headers.count),
                      &errors, &bookmarks);
    g_file_set_contents_full(list_path, g_variant_get_data(list), (gssize)g_variant_get_size(list),
                             G_FILE_SET_CONTENTS_NONE, 0666, NULL);
}

static Precompiled *build(const Wanted *wanted)
{
    Precompiled *made = precompiled_new();
    Compilation compilation = *wanted->compilation;
    compilation.files.capacity = compilation.files.count; // so that the caller's list stays as it is
    add_own_file(&compilation, "empty.h", "");
    unsigned options = CXTranslationUnit_Incomplete | CXTranslationUnit_ForSerialization |
                       (wanted->is_projects ? 0 : CXTranslationUnit_SkipFunctionBodies);
    int64_t began = g_get_real_time() * 1000;
    CXTranslationUnit tu = compile(wanted->store->index, &compilation, OWN_FOLDER "/empty.h", options);
    if (!tu)
        return made;
    list_errors(tu, &made->arena, &made->errors);
    list_inclusions(tu, &made->arena, &made->inputs, wanted->is_projects ? &made->headers : NULL);
    bool is_usable = !wanted->is_projects || compilation.language != LANGUAGE_C ||
                     bookmarks_list(tu, &made->arena, &made->bookmarks);
    made->digest = digest_of(wanted, made, began);
    if (is_usable && wanted->list_path && (made->path = save(wanted->store, tu)))
        write_list(made, wanted->list_path);
    clang_disposeTranslationUnit(tu);
    return made;
}

static bool is_taken(int lock)
{
    return lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

// NULL where it is underway. The lock only saves work, and it ends with the process that holds it.
static Precompiled *build_once(const Wanted *wanted, BuildPolicy policy)
{
    int lock =
        wanted->list_path ? open(wanted->list_path, O_RDONLY | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0666) : -1;
    Precompiled *precompiled = NULL;
    if (policy != BUILD_UNLESS_UNDERWAY || !is_taken(lock)) {
        for (int waited = 0; waited < LONGEST_WAIT_MILLISECONDS && is_taken(lock); waited++)
            g_usleep(G_TIME_SPAN_MILLISECOND);
        precompiled = load(wanted);
        precompiled = precompiled ? precompiled : build(wanted);
    }
    if (lock >= 0)
        close(lock);
    return precompiled;
}

const Precompiled *precompiled_get(PrecompiledStore *store, const Compilation *compilation, const char *stamp,
                                   BuildPolicy policy)
{
    static const Precompiled underway = {.is_underway = true};
    const char *key = key_of(compilation, stamp);
    g_autofree char *list_path = store->folder ? g_strdup_printf("%s/%s.inputs", store->folder, key) : NULL;
    Wanted wanted = {store, compilation, stamp != NULL, list_path};
    Precompiled *known = g_hash_table_lookup(store->known, key);
    // An editor keeps its workers while the project's headers change.
    if (known && (!wanted.is_projects || is_current(&wanted, known)))
        return known;
    known = load(&wanted);
    if (!known && policy == BUILD_NEVER)
        return NULL;
    if (!known && !(known = build_once(&wanted, policy)))
        return &underway;
    g_ptr_array_add(store->all, known);
    g_hash_table_insert(store->known, (void *)key, known);
    for (uint32_t i = 0; i < known->inputs.count; i++)
        g_hash_table_add(known->input_set, (void *)known->inputs.items[i]);
    return known;
}

void precompiled_forget(PrecompiledStore *store)
{
    g_hash_table_remove_all(store->known);
}

Slice precompiled_text(const Precompiled *precompiled, const char *path)
{
    return g_hash_table_contains(precompiled->input_set, path) ? source_file(precompiled->texts, path)
                                                               : (Slice){0};
}

static bool holds_word(Slice text, const char *word)
{
    size_t length = strlen(word);
    const char *end = text.text + text.length;
    for (const char *at = text.text; length && at && (at = memmem(at, end - at, word, length)); at += length)
        if ((at == text.text || !is_word_part(at[-1])) && (at + length == end || !is_word_part(at[length])))
            return true;
    return false;
}

bool precompiled_mentions(const Precompiled *precompiled, const char *word)
{
    void *answer = NULL;
    if (g_hash_table_lookup_extended(precompiled->mentions, word, NULL, &answer))
        return answer;
    for (uint32_t i = 0; !answer && i < precompiled->inputs.count; i++)
        answer =
            GINT_TO_POINTER(holds_word(precompiled_text(precompiled, precompiled->inputs.items[i]), word));
    g_hash_table_insert(precompiled->mentions, (void *)word, answer);
    return answer;
}
