#include "project/discover/disk.h"

#include "base/hash.h"
#include "project/discover/paths.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Like git and diff, take a zero among the first bytes for the mark of a binary file.
enum { SNIFFED_BYTES = 8000 };
static const char binary_problem[] = "it is a binary file";

typedef struct {
    GMutex lock;
    GHashTable *answers; // by path
    void *(*find_out)(Disk *disk, const char *path);
    GDestroyNotify free_answer;
} Memo;

// Includes are looked up far more often than anything else, so an entry remembers where it leads, with no
// lock. Threads that race here store the same values.
typedef struct {
    EntryKind kind;
    _Atomic(const char *) path;
    _Atomic(const Folder *) folder;
} Entry;

struct Disk {
    Memo folders, files, stamps;
    GMutex sums_lock;
    GHashTable *sums; // a set of pairs: a key, and its sum
    Scans *scans;     // or NULL
    int64_t began;    // microseconds
};

static void *recall(Disk *disk, Memo *memo, const char *path)
{
    g_mutex_lock(&memo->lock);
    void *answer = g_hash_table_lookup(memo->answers, path);
    g_mutex_unlock(&memo->lock);
    if (answer)
        return answer;

    void *fresh = memo->find_out(disk, path);
    g_mutex_lock(&memo->lock);
    if ((answer = g_hash_table_lookup(memo->answers, path)))
        memo->free_answer(fresh);
    else
        g_hash_table_insert(memo->answers, g_strdup(path), answer = fresh);
    g_mutex_unlock(&memo->lock);
    return answer;
}

static EntryKind entry_kind(const char *folder, const struct dirent *entry)
{
    struct stat status = {.st_mode = DTTOIF(entry->d_type)};
    if (entry->d_type == DT_UNKNOWN)
        lstat(path_in(folder, entry->d_name), &status);
    mode_t mode = status.st_mode;
    return S_ISREG(mode)   ? ENTRY_FILE
           : S_ISDIR(mode) ? ENTRY_FOLDER
           : S_ISLNK(mode) ? ENTRY_LINK
                           : ENTRY_SPECIAL;
}

// GDir would need a call to stat for each entry's kind.
static void *list_folder(Disk *disk, const char *path)
{
    Folder *folder = g_new0(Folder, 1);
    folder->disk = disk;
    folder->path = g_intern_string(path);
    folder->entries = g_hash_table_new(g_str_hash, g_str_equal);
    DIR *listing = opendir(path);
    if (!listing) {
        folder->error = errno;
        return folder;
    }
    for (const struct dirent *found; (found = readdir(listing));) {
        Entry *entry = ARENA_NEW(&folder->arena, Entry);
        entry->kind = entry_kind(path, found);
        g_hash_table_insert(folder->entries,
                            arena_strndup(&folder->arena, found->d_name, strlen(found->d_name)), entry);
    }
    closedir(listing);
    return folder;
}

static void free_folder(void *data)
{
    Folder *folder = data;
    g_hash_table_unref(folder->entries);
    arena_clear(&folder->arena);
    g_free(folder);
}

static const char *encoding_problem(const char *text, size_t length)
{
    if (g_str_has_prefix(text, "\xFF\xFE") || g_str_has_prefix(text, "\xFE\xFF"))
        return "it is in UTF-16, which compilers do not read; save it as UTF-8";
    return memchr(text, 0, MIN(length, SNIFFED_BYTES)) ? binary_problem : NULL;
}

static const char *too_large(DiskFile *file)
{
    return arena_printf(&file->arena, "it is larger than %d MiB", LARGEST_FILE_MIB);
}

static size_t drop_zeros(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i])
            text[kept++] = text[i];
    text[kept] = 0;
    return kept;
}

// The compiler reads on past a stray zero, and so must we.
static void tidy_text(char *text, size_t length)
{
    for (char *zero = text; (zero = memchr(zero, 0, text + length - zero));)
        *zero = ' ';
    mend_bare_returns(text, length);
}

// `text` ends with a zero, and is changed. This and the next give the problem, if there is one.
static const char *take_text(DiskFile *file, char *text, size_t length)
{
    file->size = length;
    file->hash = hash_bytes(0, text, length);
    // Our own programs are read for their hashes alone.
    if (g_str_has_prefix(text, ELFMAG))
        return binary_problem;
    const char *problem = length > LARGEST_FILE_MIB << 20 ? too_large(file) : encoding_problem(text, length);
    // Without its zeros, UTF-16 still shows whether the file has to do with OpenCL.
    if (problem)
        length = drop_zeros(text, length);
    tidy_text(text, length);
    file->scan = scan_text(&file->arena, text);
    return problem;
}

static const char *read_open_file(Disk *disk, DiskFile *file, int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return "it is not a regular file";
    disk_file_identify(file, &status);
    file->is_unseen = true;
    if (file->size > LARGEST_SCANNED_MIB << 20)
        return too_large(file);

    g_autofree char *text = g_malloc(file->size + 1);
    ssize_t length = read(descriptor, text, file->size);
    if (length < 0)
        return g_strerror(errno);
    text[length] = 0;
    file->is_unseen = false;
    file->problem = take_text(file, text, length);
    if (disk->scans && length == status.st_size)
        scans_add(disk->scans, &status, file);
    return file->problem;
}

static void *read_file(Disk *disk, const char *path)
{
    DiskFile *file = g_new0(DiskFile, 1);
    if (disk->scans && scans_recall(disk->scans, path, file))
        return file;
    // Opening a FIFO would otherwise wait for a writer.
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    file->is_unseen = descriptor < 0 && errno != ENOENT; // a link to nothing holds nothing
    file->problem = descriptor < 0 ? g_strerror(errno) : read_open_file(disk, file, descriptor);
    if (descriptor >= 0)
        close(descriptor);
    return file;
}

static void free_file(void *data)
{
    DiskFile *file = data;
    arena_clear(&file->arena);
    g_free(file);
}

static void *read_stamp(Disk *disk G_GNUC_UNUSED, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    if (S_ISDIR(status.st_mode))
        status = (struct stat){.st_size = -1}; // what is in a folder is no part of it
    int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    uint64_t stamp = hash_bytes(0, facts, sizeof facts);
    return g_memdup2(&stamp, sizeof stamp);
}

static void memo_init(Memo *memo, void *(*find_out)(Disk *disk, const char *path), GDestroyNotify free_answer)
{
    g_mutex_init(&memo->lock);
    memo->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_answer);
    memo->find_out = find_out;
    memo->free_answer = free_answer;
}

static void memo_clear(Memo *memo)
{
    g_hash_table_unref(memo->answers);
    g_mutex_clear(&memo->lock);
}

static void apply_overlay(Disk *disk, Overlay overlay)
{
    DiskFile *file = recall(disk, &disk->files, overlay.file);
    char *text = arena_strndup(&file->arena, overlay.text.text, overlay.text.length);
    file->problem = take_text(file, text, overlay.text.length);
    file->overlay = text;
    file->is_unseen = false;
    // It may never have been saved.
    Folder *folder = recall(disk, &disk->folders, path_parent(overlay.file));
    if (!folder_entry(folder, path_name(overlay.file)))
        g_hash_table_insert(folder->entries, (void *)path_name(overlay.file),
                            arena_copy(&folder->arena, &(Entry){ENTRY_FILE}, sizeof(Entry)));
}

Disk *disk_new(Overlays overlays, Scans *scans)
{
    Disk *disk = g_new0(Disk, 1);
    disk->scans = scans;
    memo_init(&disk->folders, list_folder, free_folder);
    memo_init(&disk->files, read_file, free_file);
    memo_init(&disk->stamps, read_stamp, g_free);
    g_mutex_init(&disk->sums_lock);
    disk->sums = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    disk->began = g_get_real_time();
    for (uint32_t index = 0; index < overlays.count; index++)
        apply_overlay(disk, overlays.items[index]);
    return disk;
}

void disk_free(Disk *disk)
{
    memo_clear(&disk->folders);
    memo_clear(&disk->files);
    memo_clear(&disk->stamps);
    g_hash_table_unref(disk->sums);
    g_mutex_clear(&disk->sums_lock);
    g_free(disk);
}

const Folder *disk_folder(Disk *disk, const char *path)
{
    return recall(disk, &disk->folders, path);
}

GPtrArray *disk_folders(Disk *disk)
{
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GList) folders = g_hash_table_get_values(disk->folders.answers);
    for (const GList *each = folders; each; each = each->next) {
        const Folder *folder = each->data;
        if (!folder->error && !path_is_system(folder->path))
            g_ptr_array_add(paths, (void *)folder->path);
    }
    return paths;
}

const DiskFile *disk_file(Disk *disk, const char *path)
{
    return recall(disk, &disk->files, path);
}

EntryKind folder_entry(const Folder *folder, const char *name)
{
    const Entry *entry = g_hash_table_lookup(folder->entries, name);
    return entry ? entry->kind : ENTRY_NONE;
}

const char *folder_find(const Folder *folder, const char *name)
{
    const char *slash = strchr(name, '/');
    if (slash == name)
        return disk_find(folder->disk, "/", name + strspn(name, "/"));
    char first[NAME_MAX + 1];
    if (slash)
        g_strlcpy(first, name, MIN((size_t)(slash - name) + 1, sizeof first));
    Entry *entry = g_hash_table_lookup(folder->entries, slash ? first : name);
    if (!entry || (!slash && entry->kind == ENTRY_FOLDER))
        return NULL;
    if (!entry->path)
        entry->path = path_in(folder->path, slash ? first : name);
    if (!slash)
        return entry->path;
    if (!entry->folder)
        entry->folder = disk_folder(folder->disk, entry->path);
    return folder_find(entry->folder, slash + strspn(slash, "/"));
}

uint64_t disk_fingerprint(Disk *disk, const char *path)
{
    const DiskFile *file = path_is_system(path) ? NULL : disk_file(disk, path);
    return file && file->hash ? file->hash : *(uint64_t *)recall(disk, &disk->stamps, path);
}

uint64_t disk_sum(Disk *disk, uint64_t key, uint64_t (*add_up)(const void *data), const void *data)
{
    g_mutex_lock(&disk->sums_lock);
    const uint64_t *known = g_hash_table_lookup(disk->sums, &key);
    uint64_t pair[] = {key, known ? known[1] : 0};
    g_mutex_unlock(&disk->sums_lock);
    if (known)
        return pair[1];
    pair[1] = add_up(data);
    g_mutex_lock(&disk->sums_lock);
    g_hash_table_add(disk->sums, g_memdup2(pair, sizeof pair));
    g_mutex_unlock(&disk->sums_lock);
    return pair[1];
}

bool disk_is_settled(const Disk *disk, const char *path)
{
    struct stat status;
    return stat(path, &status) != 0 || S_ISDIR(status.st_mode) ||
           status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 <= disk->began;
}

char *disk_text(Disk *disk, const char *path)
{
    const DiskFile *file = disk_file(disk, path);
    char *text = NULL;
    size_t length;
    if (file->overlay || file->problem || !g_file_get_contents(path, &text, &length, NULL))
        return g_strdup(file->overlay ? file->overlay : "");
    tidy_text(text, length);
    return text;
}
