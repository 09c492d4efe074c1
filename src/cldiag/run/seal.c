// Joins the logs into a trace. Calls, facts and hints are copied as they are; the stacks are rewritten
// from addresses to lines, and the rates that the layer asks for are measured.
#include "cldiag/run/seal.h"

#include "cldiag/run/rates.h"
#include "cldiag/run/symbols.h"
#include "cldiag/run/unseen.h"
#include "trace/writer.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
    char *path;
    LogHeader header;
} Log;

static void log_clear(void *log)
{
    g_free(((Log *)log)->path);
}

static int compare_starts(const void *a, const void *b)
{
    uint64_t left = ((const Log *)a)->header.started, right = ((const Log *)b)->header.started;
    return (left > right) - (left < right);
}

// A log that had no room for its header is given one that says so.
static Log read_header(char *path)
{
    Log log = {path};
    FILE *stream = fopen(path, "rbe");
    if (!stream || fread(&log.header, sizeof log.header, 1, stream) != 1)
        log.header = (LogHeader){.is_cut_short = true};
    if (stream)
        fclose(stream);
    return log;
}

static GArray *list_logs(const char *folder)
{
    GArray *logs = g_array_new(FALSE, FALSE, sizeof(Log));
    g_array_set_clear_func(logs, log_clear);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (!g_str_has_prefix(name, LOG_PREFIX))
            continue;
        Log log = read_header(g_build_filename(folder, name, NULL));
        g_array_append_val(logs, log);
    }
    g_array_sort(logs, compare_starts);
    return logs;
}

// After an exec, a process has a second log, and only its last one ends as the process did.
static Ending ending_of(const GArray *logs, guint index, const Launched *program)
{
    const LogHeader *header = &g_array_index(logs, Log, index).header;
    for (guint later = index + 1; later < logs->len; later++)
        if (g_array_index(logs, Log, later).header.pid == header->pid)
            return (Ending){header->has_exited ? ENDING_EXIT : ENDING_UNKNOWN};
    if ((pid_t)header->pid == program->pid)
        return program->ending;
    if (header->has_exited)
        return (Ending){ENDING_EXIT};
    return (Ending){header->pid && kill((pid_t)header->pid, 0) == 0 ? ENDING_RUNNING : ENDING_UNKNOWN};
}

static bool rewrite_stack(TraceWriter *writer, Symbols *symbols, Cursor cursor)
{
    ReturnAddress addresses[TRACE_MAX_FRAMES];
    uint64_t count = cursor_number(&cursor);
    if (count == 0 || count > TRACE_MAX_FRAMES)
        return false;
    for (size_t i = 0; i < count; i++) {
        addresses[i].module = cursor_text(&cursor);
        addresses[i].offset = cursor_number(&cursor);
    }
    TraceStack stack;
    symbols_resolve(symbols, addresses, count, &stack);
    TraceFrame script[TRACE_MAX_FRAMES] = {0};
    count = cursor_number(&cursor);
    if (count > TRACE_MAX_FRAMES)
        return false;
    for (size_t i = 0; i < count; i++) {
        script[i].module = script[i].file = cursor_text(&cursor);
        script[i].function = cursor_text(&cursor);
        script[i].line = cursor_number(&cursor);
    }
    symbols_add_script(script, count, &stack);
    trace_write_stack(writer, &stack);
    return !cursor.has_failed;
}

static void complete_rates(TraceWriter *writer, Cursor cursor)
{
    TraceRates rates = {cursor_number(&cursor)};
    rates.name = cursor_text(&cursor);
    rates_measure(&rates);
    trace_write_rates(writer, &rates);
}

// False where the log is malformed: the program could write over it, as over any of its memory.
static bool copy_records(TraceWriter *writer, Symbols *symbols, FILE *log)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    uint32_t size;
    while (fread_unlocked(&size, sizeof size, 1, log) == 1 && size > 0) {
        if (size > TRACE_MAX_BLOCK)
            return false;
        const uint8_t *bytes = size > record->len ? g_byte_array_set_size(record, size)->data : record->data;
        if (fread_unlocked(record->data, size, 1, log) != 1)
            return false;
        if (bytes[0] == RECORD_RATES)
            complete_rates(writer, (Cursor){bytes + 1, bytes + size});
        else if (bytes[0] != RECORD_STACK)
            trace_write_encoded(writer, bytes, size);
        else if (!rewrite_stack(writer, symbols, (Cursor){bytes + 1, bytes + size}))
            return false;
    }
    return !ferror(log);
}

static bool copy_log(TraceWriter *writer, Symbols *symbols, const char *path)
{
    char buffer[1 << 16];
    FILE *log = fopen(path, "rbe");
    if (!log)
        return false;
    setvbuf(log, buffer, _IOFBF, sizeof buffer);
    bool is_whole = fseek(log, sizeof(LogHeader), SEEK_SET) == 0 && copy_records(writer, symbols, log);
    fclose(log);
    return is_whole;
}

bool seal(const char *folder, const char *command, const char *executable, const Launched *program,
          const GPtrArray *orphans, FILE *trace)
{
    g_autoptr(GArray) logs = list_logs(folder);
    g_autoptr(Symbols) symbols = symbols_new();
    TraceRun run = {{command, strlen(command)}, program->ending, program->nanoseconds};
    TraceWriter writer = trace_write_begin(trace, &run);
    unseen_write(&writer, folder, logs->len ? NULL : executable, orphans);
    bool is_whole = true;
    for (guint i = 0; i < logs->len; i++) {
        const Log *log = &g_array_index(logs, Log, i);
        const LogHeader *header = &log->header;
        Slice directory = {header->directory, strnlen(header->directory, sizeof header->directory)};
        trace_write_process(&writer, &(TraceProcess){header->pid, ending_of(logs, i, program),
                                                     header->is_forked, header->is_cut_short, directory,
                                                     header->pointer_size == 4 ? 4 : 8});
        is_whole &= copy_log(&writer, symbols, log->path) && !header->is_cut_short;
        g_unlink(log->path);
    }
    trace_write_end(&writer);
    return is_whole;
}
