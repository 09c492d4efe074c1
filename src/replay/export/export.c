// Names the places, objects and threads of a trace, and hands each call to the timeline and the log. A trace
// may have millions of calls, so each name is made once and numbers are written without printf.
#include "replay/export/writer.h"
#include "report/json.h"
#include "report/location.h"

typedef struct {
    uint64_t address;
    unsigned number;
} Numbered;

static void place_free(void *place)
{
    g_free(((PlaceNames *)place)->text);
    g_free(place);
}

Export *export_new(ExportFiles *files)
{
    if (!files->timeline && !files->log)
        return NULL;
    Export export = {files,
                     g_string_new(NULL),
                     g_hash_table_new_full(NULL, NULL, NULL, place_free),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, cJSON_free),
                     .threads = g_hash_table_new(NULL, NULL),
                     .tracks = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    for (HandleKind kind = 0; kind < HANDLE_KIND_COUNT; kind++)
        export.numbers[kind] = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    if (files->timeline)
        fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", files->timeline);
    return g_memdup2(&export, sizeof export);
}

void export_free(Export *export)
{
    if (!export)
        return;
    if (export->files->timeline)
        fputs("\n]}\n", export->files->timeline);
    for (HandleKind kind = 0; kind < HANDLE_KIND_COUNT; kind++)
        g_hash_table_unref(export->numbers[kind]);
    g_hash_table_unref(export->tracks);
    g_hash_table_unref(export->threads);
    g_hash_table_unref(export->quoted);
    g_hash_table_unref(export->places);
    g_string_free(export->text, TRUE);
    g_free(export);
}

const char *json_string(Export *export, const char *text)
{
    char *quoted = g_hash_table_lookup(export->quoted, text);
    if (!quoted) {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        g_autoptr(cJSON) string = cJSON_CreateString(valid);
        g_hash_table_insert(export->quoted, g_strdup(text), quoted = cJSON_PrintUnformatted(string));
    }
    return quoted;
}

const PlaceNames *place_names(Export *export, const Site *site)
{
    PlaceNames *place = g_hash_table_lookup(export->places, site);
    if (!place) {
        place = g_new(PlaceNames, 1);
        place->text =
            location_text(export->files->sources, export->files->folder, site->span, COLUMNS_CHARACTERS);
        place->json = json_string(export, place->text);
        g_hash_table_insert(export->places, (void *)site, place);
    }
    return place;
}

unsigned object_number(Export *export, HandleKind kind, uint64_t address)
{
    Numbered *known = g_hash_table_lookup(export->numbers[kind], &address);
    if (!known) {
        known = g_memdup2(&(Numbered){address, ++export->counts[kind]}, sizeof *known);
        g_hash_table_add(export->numbers[kind], known);
    }
    return known->number;
}

unsigned thread_number(Export *export, uint32_t id)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(export->threads, GUINT_TO_POINTER(id)));
    if (!number) {
        number = g_hash_table_size(export->threads) + 1;
        g_hash_table_insert(export->threads, GUINT_TO_POINTER(id), GUINT_TO_POINTER(number));
    }
    return number;
}

void append_fixed(GString *text, uint64_t number, unsigned decimals)
{
    char digits[32], *end = digits + sizeof digits, *first = end;
    for (unsigned count = 0; number || count <= decimals; count++, number /= 10) {
        if (decimals && count == decimals)
            *--first = '.';
        *--first = (char)('0' + number % 10);
    }
    g_string_append_len(text, first, end - first);
}

static void write_text(Export *export, FILE *file)
{
    fwrite_unlocked(export->text->str, 1, export->text->len, file);
    g_string_truncate(export->text, 0);
}

void export_process(Export *export, const TraceProcess *process, const char *program)
{
    if (!export)
        return;
    export->pid = process->pid;
    for (HandleKind kind = 0; kind < HANDLE_KIND_COUNT; kind++) {
        g_hash_table_remove_all(export->numbers[kind]);
        export->counts[kind] = 0;
    }
    g_hash_table_remove_all(export->threads);
    g_hash_table_remove_all(export->tracks);
    export->named_threads = 0;
    if (export->files->timeline) {
        timeline_process(export, program);
        write_text(export, export->files->timeline);
    }
    if (export->files->log) {
        log_process(export, program);
        write_text(export, export->files->log);
    }
}

// A driver gives the address of an object that has gone to a new one, which needs a number of its own.
static void forget_reused_addresses(Export *export, const TraceCall *recorded)
{
    const ApiFunction *function = recorded->function;
    if (api_result_handle(function))
        g_hash_table_remove(export->numbers[api_result_handle(function)], &recorded->result);
    for (int i = 0; function->roles[i]; i++) {
        const ApiRoleInfo *role = &api_roles[function->roles[i]];
        const TraceArgument *argument = &recorded->arguments[i];
        for (uint32_t item = 0;
             role->shape == SHAPE_HANDLES_OUT && function->action != ACTION_LIST && item < argument->count;
             item++)
            g_hash_table_remove(export->numbers[role->handle], &argument->items[item]);
    }
}

void export_call(Export *export, const Call *call, const TraceCall *recorded, Slot slot)
{
    if (!export)
        return;
    forget_reused_addresses(export, recorded);
    if (recorded->function->result == RESULT_QUEUE && recorded->result)
        object_number(export, HANDLE_QUEUE, recorded->result);
    if (export->files->timeline) {
        timeline_call(export, call, recorded, slot);
        write_text(export, export->files->timeline);
    }
    if (export->files->log) {
        log_call(export, call, recorded);
        write_text(export, export->files->log);
    }
}
