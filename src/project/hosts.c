// Files are parsed in rounds. A file that another seems to include waits for that one, and is dropped if it
// really was included: an #if may have left it out. So header-only code is reached by few parses.
#include "project/hosts.h"

#include "project/flags/flags.h"
#include "project/flags/includes.h"
#include "project/flags/macros.h"
#include "project/parallel.h"
#include "project/shared_headers.h"
#include "report/terminal.h"

#include <stdatomic.h>

typedef struct {
    Host host;
    uint64_t size;
    Sharer sharer;
} Job;

typedef struct {
    const Project *project;
    const Database *database;
    const char *const *user_flags;
    unsigned total;
    bool may_put_off;
    atomic_uint started, to_come[LANGUAGE_OPENCL];
} Batch;

static void prepare(void *item, void *data)
{
    Job *job = item;
    Batch *batch = data;
    ProjectState *state = batch->project->state;
    const TreeFile *file = job->host.file;
    const DiskFile *content = disk_file(state->disk, file->path);
    bool is_cxx = file->kind == FILE_HEADER ? content->scan.looks_like_cxx : file->kind != FILE_C;
    job->size = content->size;
    job->host.language = is_cxx ? LANGUAGE_CXX : LANGUAGE_C;
    job->host.flags = g_ptr_array_new();
    job->host.is_configured =
        database_add_flags(batch->database, file->path, &job->host.language, job->host.flags);
    flags_add(job->host.flags, batch->user_flags, NULL, job->host.language);
    job->sharer.includes =
        includes_follow(state->disk, &state->tree, file->path, &content->scan, job->host.flags);
    if (!job->host.is_configured)
        macros_guess(state->disk, &content->scan, job->sharer.includes.reached, job->host.flags);
    g_ptr_array_add(job->host.flags, NULL);
}

static ParseRequest request_for(const Job *job)
{
    return (ParseRequest){job->host.file->path, job->host.language,
                          (const char *const *)job->host.flags->pdata, .shared = job->sharer.shared};
}

static void recall(void *item, void *data)
{
    Job *job = item;
    ParseRequest request = request_for(job);
    parser_recall(((Batch *)data)->project->state->parser, &request, &job->host.parsed);
}

static void parse(void *item, void *data)
{
    Job *job = item;
    Batch *batch = data;
    ParseRequest request = request_for(job);
    request.files_to_come = --batch->to_come[job->host.language];
    request.may_put_off = batch->may_put_off;
    unsigned number = ++batch->started;
    if (project_is_slow(batch->project))
        progress_show("Parsing %u of %u: %s", number, batch->total, path_name(request.file));
    job->host.parsed = parser_parse(batch->project->state->parser, &request);
    if (job->host.parsed.is_put_off) {
        batch->to_come[job->host.language]++;
        batch->started--;
    }
}

// The slowest go first, so that no worker is left alone with one at the end.
static int slowest_first(const void *a, const void *b)
{
    const Job *left = *(Job *const *)a, *right = *(Job *const *)b;
    if (left->host.language != right->host.language)
        return left->host.language == LANGUAGE_CXX ? -1 : 1;
    return (left->size < right->size) - (left->size > right->size);
}

// While one worker precompiles a prelude, the others pass over the files that need it, and so get to the
// next prelude. Those files come again at the end.
static void parse_all(Batch *batch, const GPtrArray *jobs)
{
    batch->may_put_off = true;
    parallel_for(batch->project->jobs, jobs->pdata, jobs->len, parse, batch);
    g_autoptr(GPtrArray) put_off = g_ptr_array_new();
    for (unsigned index = 0; index < jobs->len; index++)
        if (((Job *)jobs->pdata[index])->host.parsed.is_put_off)
            g_ptr_array_add(put_off, jobs->pdata[index]);
    batch->may_put_off = false;
    parallel_for(batch->project->jobs, put_off->pdata, put_off->len, parse, batch);
}

// Among all the files, and not only those that must be parsed, so that the cache has no say in it.
static void share_headers(const Batch *batch, const GPtrArray *round, Arena *arena)
{
    Sharers sharers[LANGUAGE_OPENCL] = {0};
    for (unsigned index = 0; index < round->len; index++) {
        Job *job = round->pdata[index];
        job->sharer.host = &job->host;
        LIST_PUSH(arena, &sharers[job->host.language], &job->sharer);
    }
    for (size_t language = 0; language < G_N_ELEMENTS(sharers); language++)
        choose_shared_headers(arena, batch->project->state->disk, sharers[language]);
}

static void run_round(Batch *batch, const GPtrArray *round)
{
    Arena arena = {0};
    share_headers(batch, round, &arena);
    parallel_for(batch->project->jobs, round->pdata, round->len, recall, batch);
    g_autoptr(GPtrArray) misses = g_ptr_array_new();
    for (unsigned index = 0; index < round->len; index++) {
        Job *job = round->pdata[index];
        if (!job->host.parsed.unit) {
            g_ptr_array_add(misses, job);
            batch->to_come[job->host.language]++;
        }
    }
    batch->total += misses->len;
    g_ptr_array_sort(misses, slowest_first);
    parse_all(batch, misses);
    arena_clear(&arena);
}

// Of two files that include each other, the one that comes first in `waiting` does not wait.
static GHashTable *files_that_wait(const GPtrArray *waiting)
{
    GHashTable *included = g_hash_table_new(NULL, NULL);
    for (unsigned index = 0; index < waiting->len; index++) {
        const Job *job = waiting->pdata[index];
        if (g_hash_table_contains(included, job->host.file->path))
            continue;
        GHashTableIter paths;
        g_hash_table_iter_init(&paths, job->sharer.includes.reached);
        for (void *path; g_hash_table_iter_next(&paths, &path, NULL);)
            if (path != job->host.file->path)
                g_hash_table_add(included, path);
    }
    return included;
}

// Moves the jobs of the next round out of `waiting`, and drops those whose files have been `read`.
static GPtrArray *next_round(GPtrArray *waiting, GHashTable *read)
{
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (unsigned index = 0; index < waiting->len; index++)
        if (!g_hash_table_contains(read, ((Job *)waiting->pdata[index])->host.file->path))
            g_ptr_array_add(unread, waiting->pdata[index]);
    g_autoptr(GHashTable) included = files_that_wait(unread);
    GPtrArray *round = g_ptr_array_new();
    g_ptr_array_set_size(waiting, 0);
    for (unsigned index = 0; index < unread->len; index++) {
        Job *job = unread->pdata[index];
        // A header that the user names is checked whole, and not only as far as others use it.
        bool is_wanted_whole = job->host.file->is_named && kind_is_header(job->host.file->kind);
        bool waits = g_hash_table_contains(included, job->host.file->path) && !is_wanted_whole;
        g_ptr_array_add(waits ? waiting : round, job);
    }
    return round;
}

static void run_rounds(Batch *batch, const GPtrArray *jobs, GArray *hosts)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    g_ptr_array_extend(waiting, (GPtrArray *)jobs, NULL, NULL);
    while (waiting->len > 0) {
        g_autoptr(GPtrArray) round = next_round(waiting, read);
        run_round(batch, round);
        for (unsigned index = 0; index < round->len; index++) {
            const Host *host = &((Job *)round->pdata[index])->host;
            g_array_append_vals(hosts, host, 1);
            g_ptr_array_ref(host->flags);
            for (uint32_t header = 0; header < host->parsed.headers.count; header++)
                g_hash_table_add(read, (void *)host->parsed.headers.items[header]);
        }
    }
}

static void add_jobs(GPtrArray *jobs, const TreeFile *const *files, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++)
        g_ptr_array_add(jobs, g_memdup2(&(Job){.host.file = files[index]}, sizeof(Job)));
}

static void free_job(void *data)
{
    Job *job = data;
    g_ptr_array_unref(job->host.flags);
    include_graph_clear(&job->sharer.includes);
    g_free(job);
}

static int compare_hosts(const void *a, const void *b)
{
    return path_compare(&((const Host *)a)->file->path, &((const Host *)b)->file->path);
}

GArray *hosts_parse(const Project *project, const Selection *selection, const Database *database,
                    const char *const *user_flags)
{
    Batch batch = {project, database, user_flags};
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(free_job);
    add_jobs(jobs, selection->sources.items, selection->sources.count);
    add_jobs(jobs, selection->headers.items, selection->headers.count);
    parallel_for(project->jobs, jobs->pdata, jobs->len, prepare, &batch);

    GArray *hosts = g_array_new(FALSE, FALSE, sizeof(Host));
    run_rounds(&batch, jobs, hosts);
    if (batch.total > 0)
        progress_clear();
    g_array_sort(hosts, compare_hosts);
    return hosts;
}

void hosts_parse_again(const Project *project, GArray *hosts)
{
    Batch batch = {project};
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(free_job);
    for (unsigned index = 0; index < hosts->len; index++) {
        Job job = {g_array_index(hosts, Host, index)};
        job.host.parsed = (Parsed){0};
        const DiskFile *content = disk_file(project->state->disk, job.host.file->path);
        job.size = content->size;
        // Every folder has been guessed already, so the flags stay as they are.
        g_autoptr(GPtrArray) flags = g_ptr_array_copy(g_ptr_array_ref(job.host.flags), NULL, NULL);
        g_ptr_array_set_size(flags, (int)flags->len - 1);
        job.sharer.includes = includes_follow(project->state->disk, &project->state->tree,
                                              job.host.file->path, &content->scan, flags);
        g_ptr_array_add(jobs, g_memdup2(&job, sizeof job));
    }
    run_round(&batch, jobs);
    if (batch.total > 0)
        progress_clear();
    for (unsigned index = 0; index < hosts->len; index++)
        g_array_index(hosts, Host, index).parsed = ((Job *)jobs->pdata[index])->host.parsed;
}
