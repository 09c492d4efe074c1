// The cache holds a worker's reply as it came, so a cached unit and a fresh one go through the same decoder.
#include "project/workers/parser.h"

#include "base/hash.h"
#include "ir/codec.h"
#include "project/cache/cache.h"
#include "project/cache/digest.h"
#include "project/discover/paths.h"
#include "project/workers/message.h"
#include "project/workers/workers.h"
#include "report/terminal.h"

#include <xxhash.h>

// Of processor time, for one file.
enum { C_SECONDS = 4, CXX_SECONDS = 15 };

enum { TURNS = 64 };

struct Parser {
    GMutex turns[TURNS]; // by a request's key
    Disk *disk;
    Workers *workers;
    Cache *cache;         // NULL where it is off
    uint64_t seed;        // of every key: this build of the worker, and its environment
    GHashTable *overlays; // by file
    bool shows_flags;
    bool serves_editor; // the workers are another's, and the same files will come again with other texts
};

typedef struct {
    GPtrArray *failure, *read, *missing;
    const uint8_t *inputs;
    MessageReader unit;
} Reply;

static Reply reply_open(GBytes *bytes)
{
    Reply reply = {.unit = message_reader(bytes)};
    reply.failure = message_get_list(&reply.unit);
    reply.inputs = reply.unit.next;
    reply.read = message_get_list(&reply.unit);
    reply.missing = message_get_list(&reply.unit);
    return reply;
}

static void reply_clear(Reply *reply)
{
    g_ptr_array_unref(reply->failure);
    g_ptr_array_unref(reply->read);
    g_ptr_array_unref(reply->missing);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_clear)

static const char *installed_worker(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    return path_in(self ? path_parent(self) : NULL, WORKER_PATH);
}

Parser *parser_new(Disk *disk, Cache *cache, const ProjectOptions *options)
{
    Parser *parser = g_new0(Parser, 1);
    const char *worker = options->worker ? path_in(NULL, options->worker) : installed_worker();
    parser->disk = disk;
    parser->overlays = g_hash_table_new(NULL, NULL);
    for (uint32_t index = 0; index < options->overlays.count; index++)
        g_hash_table_insert(parser->overlays, (void *)options->overlays.items[index].file,
                            &options->overlays.items[index]);
    parser->shows_flags = options->show_flags;
    parser->cache = cache;
    if (cache)
        parser->seed = hash_include_paths(disk_fingerprint(disk, worker));
    parser->serves_editor = options->kept_workers;
    Workers **workers = parser->serves_editor ? options->kept_workers : &parser->workers;
    if (!*workers)
        *workers = workers_new(worker, cache ? cache_header_folder(cache) : NULL);
    parser->workers = *workers;
    return parser;
}

void parser_free(Parser *parser)
{
    if (!parser->serves_editor)
        workers_free(parser->workers);
    g_hash_table_unref(parser->overlays);
    g_free(parser);
}

static uint64_t hash_content(const Parser *parser, const ParseRequest *request)
{
    return request->text ? hash_bytes(0, request->text, request->length)
                         : disk_file(parser->disk, request->file)->hash;
}

// All the states of a file that is being typed share one entry, or they would crowd out the others.
static bool is_being_typed(const Parser *parser, const ParseRequest *request)
{
    return parser->serves_editor && g_hash_table_contains(parser->overlays, request->file);
}

static uint64_t digest_of_reply(const Parser *parser, const ParseRequest *request, const Reply *reply)
{
    return digest_of(parser->disk, request, reply->read, reply->missing) +
           (is_being_typed(parser, request) ? hash_content(parser, request) : 0);
}

static CacheKey key_of(const Parser *parser, const ParseRequest *request)
{
    uint64_t numbers[] = {request->language,
                          is_being_typed(parser, request) ? 0 : hash_content(parser, request)};
    g_autoptr(GByteArray) all = g_byte_array_new();
    g_byte_array_append(all, (const uint8_t *)numbers, sizeof numbers);
    message_put_list(all, &request->file, 1);
    message_put_list(all, request->flags, g_strv_length((char **)request->flags));
    message_put_shared(all, request->shared);
    XXH128_hash_t hash = XXH3_128bits_withSeed(all->data, all->len, parser->seed);
    return (CacheKey){hash.high64, hash.low64};
}

// What follows the verb is a compiler's arguments, quoted for a shell.
static void tell(const Parser *parser, const char *verb, const ParseRequest *request)
{
    static const char *const languages[] = {
        [LANGUAGE_C] = "c", [LANGUAGE_CXX] = "c++", [LANGUAGE_OPENCL] = "cl"};
    if (!parser->shows_flags)
        return;
    g_autofree char *file = g_shell_quote(request->file);
    g_autoptr(GString) flags = g_string_new("");
    for (const char *const *flag = request->flags; *flag; flag++) {
        g_autofree char *word = g_shell_quote(*flag);
        g_string_append_printf(flags, " %s", word);
    }
    complain("%s -x %s %s%s", verb, languages[request->language], file, flags->str);
}

static Parsed decode(const Reply *reply)
{
    if (reply->failure->len > 0)
        return (Parsed){.failure = g_intern_string(reply->failure->pdata[0])};
    Parsed parsed = {g_new0(IrUnit, 1)};
    if (!ir_decode(reply->unit.next, reply->unit.end - reply->unit.next, parsed.unit)) {
        g_free(parsed.unit);
        return (Parsed){.failure =
                            "it is nested too deeply, or the parser is from another version of cllint"};
    }
    size_t length = reply->unit.next - reply->inputs;
    parsed.inputs = (Slice){arena_copy(&parsed.unit->arena, reply->inputs, length), length};
    for (unsigned index = 0; index < reply->read->len; index++)
        if (!path_is_system(reply->read->pdata[index]))
            LIST_PUSH(&parsed.unit->arena, &parsed.headers, g_intern_string(reply->read->pdata[index]));
    return parsed;
}

bool parser_recall(Parser *parser, const ParseRequest *request, Parsed *parsed)
{
    if (!parser->cache)
        return false;
    uint64_t digest;
    CacheKey key = key_of(parser, request);
    g_autoptr(GBytes) bytes = cache_get(parser->cache, key, &digest);
    if (!bytes)
        return false;
    g_auto(Reply) reply = reply_open(bytes);
    if (digest != digest_of_reply(parser, request, &reply))
        return false;
    tell(parser, "cached", request);
    *parsed = decode(&reply);
    if (parsed->unit)
        parsed->unit->identity = key.high ^ digest;
    return parsed->unit != NULL;
}

// A file that is saved during the run may reach the worker in one state and the digest in another.
static bool is_settled(const Parser *parser, const ParseRequest *request, const Parsed *parsed)
{
    for (uint32_t index = 0; index < parsed->headers.count; index++)
        if (!disk_is_settled(parser->disk, parsed->headers.items[index]))
            return false;
    return request->text || disk_is_settled(parser->disk, request->file);
}

// A large file may be a table, which takes its time.
static unsigned seconds_allowed(const Parser *parser, const ParseRequest *request)
{
    uint64_t size = request->text ? request->length : disk_file(parser->disk, request->file)->size;
    return (request->language == LANGUAGE_CXX ? CXX_SECONDS : C_SECONDS) + (size >> 20);
}

// False where the file has none, or the request has it already.
static bool add_overlay(const Parser *parser, Arena *arena, ParseRequest *request, const char *file)
{
    const Overlay *overlay = g_hash_table_lookup(parser->overlays, g_intern_string(file));
    for (uint32_t index = 0; overlay && index < request->overlays.count; index++)
        if (request->overlays.items[index].file == overlay->file)
            return false;
    if (overlay)
        LIST_PUSH(arena, &request->overlays, *overlay);
    return overlay != NULL;
}

static bool add_overlays_read(const Parser *parser, Arena *arena, ParseRequest *request, GBytes *bytes)
{
    g_auto(Reply) reply = reply_open(bytes);
    bool has_added = false;
    for (unsigned index = 0; index < reply.read->len; index++)
        has_added |= add_overlay(parser, arena, request, reply.read->pdata[index]);
    return has_added;
}

// A request carries only the overlays that its file turns out to read, or the cost of each parse would grow
// with the number of files that are being fixed. An editor has few, and would pay for the second parse.
static GBytes *ask_worker(Parser *parser, ParseRequest request, GError **error)
{
    Arena arena = {0};
    GBytes *bytes = NULL;
    add_overlay(parser, &arena, &request, request.file);
    if (parser->serves_editor) {
        request.files_to_come = UINT_MAX;
        g_autoptr(GList) files = g_hash_table_get_keys(parser->overlays);
        for (const GList *file = files; file; file = file->next)
            add_overlay(parser, &arena, &request, file->data);
    }
    do {
        g_bytes_unref(bytes);
        bytes = workers_parse(parser->workers, &request, seconds_allowed(parser, &request), error);
    } while (bytes && g_hash_table_size(parser->overlays) &&
             add_overlays_read(parser, &arena, &request, bytes));
    arena_clear(&arena);
    return bytes;
}

Parsed parser_parse(Parser *parser, const ParseRequest *request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = ask_worker(parser, *request, &error);
    if (bytes && g_bytes_get_size(bytes) == EMPTY_LIST_LENGTH)
        return (Parsed){.is_put_off = true};
    tell(parser, "parsing", request);
    if (!bytes)
        return (Parsed){.failure = g_intern_string(error->message)};
    g_auto(Reply) reply = reply_open(bytes);
    Parsed parsed = decode(&reply);
    if (!parser->cache || !parsed.unit)
        return parsed;
    uint64_t digest = digest_of_reply(parser, request, &reply);
    if (is_settled(parser, request, &parsed)) {
        CacheKey key = key_of(parser, request);
        cache_put(parser->cache, key, digest, bytes);
        parsed.unit->identity = key.high ^ digest;
    }
    return parsed;
}

Parsed parser_recall_or_parse(Parser *parser, const ParseRequest *request)
{
    if (!parser->cache)
        return parser_parse(parser, request);
    GMutex *turn = &parser->turns[key_of(parser, request).low % TURNS];
    Parsed parsed;
    g_mutex_lock(turn);
    if (!parser_recall(parser, request, &parsed))
        parsed = parser_parse(parser, request);
    g_mutex_unlock(turn);
    return parsed;
}
