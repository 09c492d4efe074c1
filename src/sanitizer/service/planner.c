// Preprocesses the source as the device would, has the rewriter make a plan of that unless the cache has one,
// and points the plan's places back into the user's text.
#include "sanitizer/service/planner.h"

#include "base/hash.h"
#include "sanitizer/message.h"
#include "sanitizer/plan.h"
#include "sanitizer/service/device_macros.h"
#include "sanitizer/service/preprocess.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <utime.h>

typedef struct {
    GString *definitions, *others;
    GPtrArray *include_folders;
} Options;

typedef struct {
    const Planner *planner;
    Message request;
    Arena arena;
    Options options;
    DeviceMacros device;
    Preprocessed preprocessed;
    GByteArray *plan;
} Job;

// The next word, in which double quotes protect spaces; NULL at the end.
static char *next_word(Arena *arena, const char **text)
{
    const char *begin = *text + strspn(*text, " \t\r\n"), *end = begin;
    for (bool is_quoted = false; *end && (is_quoted || !g_ascii_isspace(*end)); end++)
        is_quoted ^= *end == '"';
    *text = end;
    return end > begin ? arena_strndup(arena, begin, end - begin) : NULL;
}

// The rewritten source is preprocessed already, and its warnings are not the user's.
static Options split_options(Arena *arena, const char *text)
{
    Options options = {g_string_new(NULL), g_string_new("-w"), g_ptr_array_new()};
    for (char *word; (word = next_word(arena, &text));) {
        bool has_value = word[0] == '-' && word[1] && strchr("DUI", word[1]);
        if (!has_value && !g_str_equal(word, "-Werror") && !g_str_equal(word, "-w"))
            g_string_append_printf(options.others, " %s", word);
        char *value = !has_value ? NULL : word[2] ? word + 2 : next_word(arena, &text);
        if (value && word[1] == 'I') {
            g_ptr_array_add(options.include_folders, g_strstrip(g_strdelimit(value, "\"", ' ')));
        } else if (value) {
            int length = (int)strcspn(value, "=");
            g_string_append_printf(options.definitions, "#%s %.*s %s\n", word[1] == 'D' ? "define" : "undef",
                                   length, value, value[length] ? value + length + 1 : "1");
        }
    }
    return options;
}

static Plan *plan_of(const Job *job)
{
    return (Plan *)job->plan->data;
}

// This moves the plan.
static PlanText add_text(Job *job, const char *text)
{
    PlanText offset = plan_of(job)->text_size;
    g_byte_array_append(job->plan, (const guint8 *)text, strlen(text) + 1);
    plan_of(job)->text_size += strlen(text) + 1;
    return offset;
}

static void refuse(Job *job, const char *reason)
{
    g_byte_array_append(g_byte_array_set_size(job->plan, 0), (const guint8 *)&(Plan){0}, sizeof(Plan));
    add_text(job, "");
    PlanText refusal = add_text(job, reason);
    plan_of(job)->refusal = refusal;
}

static void set_place(Job *job, GHashTable *files, const PlanPlace *place, Origin origin)
{
    size_t position = (const guint8 *)place - job->plan->data;
    if (origin.file && !g_hash_table_contains(files, origin.file))
        g_hash_table_insert(files, (void *)origin.file, GUINT_TO_POINTER(add_text(job, origin.file)));
    PlanText file = GPOINTER_TO_UINT(g_hash_table_lookup(files, origin.file));
    *(PlanPlace *)(job->plan->data + position) = (PlanPlace){file, origin.line, origin.begin, origin.end};
}

static void restore_place(Job *job, GHashTable *files, const PlanPlace *place)
{
    if (place->end)
        set_place(job, files, place, preprocessed_origin(&job->preprocessed, place->begin, place->end));
}

// An answer may open a branch with more questions, so this goes round until there are none.
static bool preprocess_for_device(Job *job)
{
    PreprocessInput input = {message_text(&job->request, REQUEST_SOURCE), job->options.definitions->str,
                             message_text(&job->request, REQUEST_FOLDER), job->options.include_folders,
                             job->device.answers};
    for (;;) {
        Preprocessed *output = &job->preprocessed;
        *output = preprocess(&job->arena, &input);
        bool is_settled = output->questions.count == 0;
        LIST_PUSH(&job->arena, &output->questions, "__OPENCL_C_VERSION__");
        if (!device_macros_learn(&job->device, output->questions.items, output->questions.count))
            return false;
        if (is_settled)
            return true;
    }
}

static bool load_plan(Job *job, const char *path)
{
    g_autofree char *bytes = NULL;
    size_t size;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || !plan_has_size((const Plan *)bytes, size))
        return false;
    g_byte_array_append(job->plan, (const guint8 *)bytes, size);
    g_utime(path, NULL);
    return true;
}

static void rewrite(Job *job)
{
    const char *version = device_macro(&job->device, "__OPENCL_C_VERSION__");
    bool has_generic = device_macro(&job->device, GENERIC_POINTERS);
    const char *settings = arena_printf(
        &job->arena, "%s %s %s %d", message_text(&job->request, REQUEST_CHECKS),
        message_text(&job->request, REQUEST_ADDRESS_BITS), version ? version : "120", has_generic);
    uint64_t key = hash_text(hash_text(hash_text(0, REWRITER_DIGEST), settings), job->preprocessed.text);
    const char *output = arena_printf(&job->arena, "%s/%016" PRIx64 ".plan", job->planner->cache, key);
    if (load_plan(job, output))
        return;
    if (g_access(job->planner->rewriter, X_OK) != 0) {
        refuse(job, "cllint, which rewrites kernels, is not installed beside cldiag");
        return;
    }
    const char *input = arena_printf(&job->arena, "%s/source-%d.cl", job->planner->scratch, getpid());
    const char *command[] = {job->planner->rewriter, settings, input, output, NULL};
    if (g_file_set_contents_full(input, job->preprocessed.text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL, NULL,
                     NULL);
    g_unlink(input);
    if (!load_plan(job, output))
        refuse(job, "the rewriter failed on it");
}

static void make_plan(Job *job)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    if (!preprocess_for_device(job)) {
        refuse(job, "the device could not be asked for its macros");
        return;
    }
    if (job->preprocessed.error) {
        refuse(job, job->preprocessed.error);
        set_place(job, files, &plan_of(job)->refused_at, job->preprocessed.error_origin);
        return;
    }
    rewrite(job);
    restore_place(job, files, &plan_of(job)->refused_at);
    for (uint32_t i = 0; i < plan_of(job)->object_count; i++)
        restore_place(job, files, &plan_objects(plan_of(job))[i].place);
    for (uint32_t i = 0; i < plan_of(job)->site_count; i++)
        restore_place(job, files, &plan_sites(plan_of(job))[i].place);
    PlanText options = add_text(job, job->options.others->str);
    plan_of(job)->options = options;
}

void planner_serve(const Planner *planner, int socket)
{
    Job job = {planner, message_receive(socket), .plan = g_byte_array_new()};
    job.options = split_options(&job.arena, message_text(&job.request, REQUEST_OPTIONS));
    job.device = device_macros_open(planner->cache, message_text(&job.request, REQUEST_DEVICE),
                                    job.options.others->str, socket);
    make_plan(&job);
    message_send(socket, MESSAGE_PLAN, job.plan->data, job.plan->len);

    device_macros_clear(&job.device);
    g_string_free(job.options.definitions, TRUE);
    g_string_free(job.options.others, TRUE);
    g_ptr_array_unref(job.options.include_folders);
    g_byte_array_unref(job.plan);
    arena_clear(&job.arena);
    free(job.request.bytes);
}
