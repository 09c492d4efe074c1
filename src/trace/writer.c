// Encodes the records that cldiag adds to the layer's, and gathers all of them into blocks.
#include "trace/writer.h"

#include <string.h>
#include <xxhash.h>

enum { BLOCK_SIZE = 1 << 16 };

static void put_number(TraceWriter *writer, uint64_t value)
{
    uint8_t bytes[VARINT_MAX_SIZE];
    g_string_append_len(writer->block, (const char *)bytes, varint_put(bytes, value) - bytes);
}

static void put_text(TraceWriter *writer, Slice text)
{
    put_number(writer, text.length);
    g_string_append_len(writer->block, text.text, text.length);
}

static void put_ending(TraceWriter *writer, Ending ending)
{
    put_number(writer, ending.kind);
    put_number(writer, ending.code);
}

static void flush_block(TraceWriter *writer)
{
    GString *block = writer->block;
    BlockHeader header = {block->len, ~(uint32_t)block->len, XXH3_64bits(block->str, block->len)};
    fwrite(&header, sizeof header, 1, writer->stream);
    fwrite(block->str, 1, block->len, writer->stream);
    g_string_truncate(block, 0);
}

static void begin_record(TraceWriter *writer)
{
    if (writer->block->len >= BLOCK_SIZE)
        flush_block(writer);
    writer->record = writer->block->len;
    g_string_set_size(writer->block, writer->record + sizeof(uint32_t));
}

static void end_record(TraceWriter *writer)
{
    uint32_t size = writer->block->len - writer->record - sizeof size;
    memcpy(writer->block->str + writer->record, &size, sizeof size);
}

TraceWriter trace_write_begin(FILE *stream, const TraceRun *run)
{
    TraceHeader header = {.version = TRACE_VERSION};
    memcpy(header.magic, TRACE_MAGIC, sizeof header.magic);
    fwrite(&header, sizeof header, 1, stream);

    TraceWriter writer = {stream, g_string_new(NULL)};
    begin_record(&writer);
    put_number(&writer, RECORD_RUN);
    put_text(&writer, run->command);
    put_ending(&writer, run->ending);
    put_number(&writer, run->nanoseconds);
    end_record(&writer);
    return writer;
}

void trace_write_process(TraceWriter *writer, const TraceProcess *process)
{
    begin_record(writer);
    put_number(writer, RECORD_PROCESS);
    put_number(writer, process->pid);
    put_ending(writer, process->ending);
    put_number(writer, process->is_forked);
    put_number(writer, process->is_cut_short);
    put_text(writer, process->directory);
    put_number(writer, process->pointer_size);
    end_record(writer);
}

void trace_write_stack(TraceWriter *writer, const TraceStack *stack)
{
    begin_record(writer);
    put_number(writer, RECORD_STACK);
    put_number(writer, stack->through_bindings);
    put_number(writer, stack->count);
    for (const TraceFrame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        put_text(writer, frame->module);
        put_text(writer, frame->function);
        put_number(writer, frame->offset);
        put_text(writer, frame->file);
        put_number(writer, frame->line);
    }
    end_record(writer);
}

void trace_write_missed(TraceWriter *writer, const TraceMissed *missed)
{
    begin_record(writer);
    put_number(writer, RECORD_MISSED);
    put_number(writer, missed->is_certain);
    put_text(writer, missed->text);
    end_record(writer);
}

void trace_write_rates(TraceWriter *writer, const TraceRates *rates)
{
    begin_record(writer);
    put_number(writer, RECORD_RATES);
    put_number(writer, rates->device);
    put_text(writer, rates->name);
    put_number(writer, rates->count);
    for (const TransferTimes *row = rates->rows; row < rates->rows + rates->count; row++) {
        put_number(writer, row->size);
        for (int writes = 0; writes < 2; writes++) {
            put_number(writer, row->pageable[writes]);
            put_number(writer, row->pinned[writes]);
        }
    }
    end_record(writer);
}

static void declare(TraceWriter *writer, const ApiFunction *function)
{
    char layouts[API_MAX_PARAMS];
    for (int i = 0; function->roles[i]; i++)
        layouts[i] = layout_of(function->roles[i]);
    begin_record(writer);
    put_number(writer, RECORD_FUNCTION);
    put_number(writer, api_row(function));
    put_text(writer, (Slice){function->name, strlen(function->name)});
    put_number(writer, answers_of(function));
    put_text(writer, (Slice){layouts, api_param_count(function)});
    end_record(writer);
    writer->is_declared[api_row(function)] = true;
}

void trace_write_encoded(TraceWriter *writer, const void *bytes, size_t size)
{
    enum { FUNCTION_OFFSET = 1 + sizeof(CallOutcome) };
    const uint8_t *record = bytes;
    if (size > FUNCTION_OFFSET && record[0] == RECORD_CALL) {
        uint64_t id = cursor_number(&(Cursor){record + FUNCTION_OFFSET, record + size});
        if (id < API_FUNCTION_COUNT && !writer->is_declared[id])
            declare(writer, &api_functions[id]);
    }
    begin_record(writer);
    g_string_append_len(writer->block, bytes, size);
    end_record(writer);
}

void trace_write_end(TraceWriter *writer)
{
    trace_write_encoded(writer, &(uint8_t){RECORD_END}, 1);
    flush_block(writer);
    g_string_free(writer->block, TRUE);
    writer->block = NULL;
}
