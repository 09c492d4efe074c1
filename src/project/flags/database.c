#include "project/flags/database.h"

#include "project/discover/tree.h"
#include "project/error.h"
#include "project/flags/command.h"
#include "project/flags/flags.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

static const char DATABASE_NAME[] = "compile_commands.json";

typedef struct {
    const char *folder;
    const cJSON *command; // a string, or an array of them
} Entry;

struct Database {
    Arena arena;
    GPtrArray *documents;
    GHashTable *entries; // by the interned path of each file, and of its folder
};

static bool add_entry(Database *database, const cJSON *item, const char *home)
{
    const char *folder = cJSON_GetStringValue(cJSON_GetObjectItem(item, "directory"));
    const char *file = cJSON_GetStringValue(cJSON_GetObjectItem(item, "file"));
    const cJSON *command = cJSON_GetObjectItem(item, "arguments");
    if (!cJSON_IsArray(command) && !cJSON_IsString(command = cJSON_GetObjectItem(item, "command")))
        return false;
    if (!folder || !file)
        return false;
    Entry *entry = ARENA_NEW(&database->arena, Entry);
    *entry = (Entry){path_in(home, folder), command};
    const char *path = path_in(entry->folder, file);
    const char *keys[] = {path, path_parent(path)};
    for (size_t index = 0; index < G_N_ELEMENTS(keys) && kind_is_source(path_kind(path)); index++)
        if (!g_hash_table_contains(database->entries, keys[index]))
            g_hash_table_insert(database->entries, (void *)keys[index], entry);
    return true;
}

static unsigned line_of(const char *text, const char *place)
{
    unsigned line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

static bool read_database(Database *database, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        project_fail(error, "%s: no such file; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                     path);
        return false;
    }
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;
    const char *end = text;
    cJSON *document = cJSON_ParseWithOpts(text, &end, true);
    g_ptr_array_add(database->documents, document);
    if (!cJSON_IsArray(document)) {
        project_fail(error, "%s:%u: not a JSON array in UTF-8", path, document ? 1 : line_of(text, end));
        return false;
    }
    unsigned number = 1;
    for (const cJSON *item = document->child; item; item = item->next, number++) {
        if (!add_entry(database, item, path_parent(path))) {
            project_fail(error,
                         "%s: entry %u needs \"directory\", \"file\", and \"command\" or \"arguments\"", path,
                         number);
            return false;
        }
    }
    return true;
}

static bool is_build_folder(const char *name)
{
    return g_str_has_prefix(name, "build") || g_str_has_prefix(name, "cmake-build-") ||
           g_str_equal(name, "_build") || g_str_equal(name, "out");
}

// The database in `folder`, or in the first of its build folders that has one.
static const char *database_at(Disk *disk, const char *folder)
{
    const char *found = disk_find(disk, folder, DATABASE_NAME), *first = NULL;
    GHashTableIter names;
    g_hash_table_iter_init(&names, disk_folder(disk, folder)->entries);
    for (void *name; !found && g_hash_table_iter_next(&names, &name, NULL);)
        if (is_build_folder(name) && (!first || strcmp(name, first) < 0) &&
            disk_find(disk, path_in(folder, name), DATABASE_NAME))
            first = name;
    return first ? path_in(path_in(folder, first), DATABASE_NAME) : found;
}

static const char *database_for(Disk *disk, const char *folder)
{
    for (const char *root = tree_root(disk, folder);; folder = path_parent(folder)) {
        const char *path = database_at(disk, folder);
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return path;
        if (folder == root)
            return NULL;
    }
}

static bool read_databases(Database *database, Disk *disk, const ProjectOptions *options, GError **error)
{
    if (options->build_dir) {
        const char *path = path_in(NULL, options->build_dir);
        return read_database(
            database, g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : path_in(path, DATABASE_NAME), error);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (char **given = options->paths; given && *given; given++) {
        const char *folder = path_in(NULL, *given);
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            folder = path_parent(folder);
        const char *path = g_hash_table_add(seen, (void *)folder) ? database_for(disk, folder) : NULL;
        if (path && g_hash_table_add(seen, (void *)path) && !read_database(database, path, error))
            return false;
    }
    return true;
}

Database *database_open(Disk *disk, const ProjectOptions *options, GError **error)
{
    Database *database = g_new0(Database, 1);
    database->documents = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    database->entries = g_hash_table_new(NULL, NULL);
    if (read_databases(database, disk, options, error))
        return database;
    database_free(database);
    return NULL;
}

void database_free(Database *database)
{
    g_ptr_array_unref(database->documents);
    g_hash_table_unref(database->entries);
    arena_clear(&database->arena);
    g_free(database);
}

static const Entry *find_entry(const Database *database, const char *path)
{
    const Entry *entry = g_hash_table_lookup(database->entries, path);
    if (entry || g_hash_table_size(database->entries) == 0)
        return entry;
    char *real = realpath(path, NULL);
    entry = g_hash_table_lookup(database->entries, g_intern_string(real));
    free(real);
    return entry;
}

bool database_add_flags(const Database *database, const char *path, IrLanguage *language, GPtrArray *flags)
{
    const Entry *own = find_entry(database, path);
    const Entry *entry = own ? own : find_entry(database, path_parent(path));
    if (!entry)
        return false;
    Arena arena = {0};
    Words words = {0};
    if (cJSON_IsString(entry->command))
        command_split(&arena, entry->command->valuestring, &words);
    for (const cJSON *word = entry->command->child; word; word = word->next)
        if (cJSON_IsString(word))
            LIST_PUSH(&arena, &words, word->valuestring);
    Command command = command_read(&arena, words, entry->folder);
    if (own && command.is_cxx)
        *language = LANGUAGE_CXX;
    flags_add(flags, command.flags.items, entry->folder, *language);
    arena_clear(&arena);
    return true;
}
