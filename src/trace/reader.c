// The file's header, its blocks and their checksums, and the order of the records.
#include "trace/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

struct TraceReader {
    FILE *stream;
    uint64_t offset, next_offset; // in the file, of this block and the next
    GByteArray *block;
    size_t position;
    bool is_partial;        // the file ends inside this block
    RecordDecoder *decoder; // once the header has been read
    bool has_run, has_process;
    uint64_t stacks, calls; // of this process
};

TraceReader *trace_reader_new(FILE *stream)
{
    TraceReader *reader = g_new0(TraceReader, 1);
    reader->stream = stream;
    reader->block = g_byte_array_new();
    return reader;
}

void trace_reader_free(TraceReader *reader)
{
    g_byte_array_unref(reader->block);
    g_clear_pointer(&reader->decoder, record_decoder_free);
    g_free(reader);
}

static G_GNUC_PRINTF(2, 3) TraceStatus refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_FILE_ERROR, G_FILE_ERROR_INVAL, format, arguments));
    va_end(arguments);
    return TRACE_REFUSED;
}

static TraceStatus refuse_damaged(const TraceReader *reader, const char *fault, GError **error)
{
    return refuse(error, "the trace is damaged: the block at byte %" PRIu64 " %s; record it again",
                  reader->offset, fault);
}

static TraceStatus read_header(TraceReader *reader, GError **error)
{
    TraceHeader header = {0};
    size_t size = fread(&header, 1, sizeof header, reader->stream);
    if (ferror(reader->stream))
        return refuse(error, "%s", g_strerror(errno));
    if (memcmp(header.magic, TRACE_MAGIC, sizeof header.magic) != 0)
        return refuse(error, "%s; 'cldiag --run --trace FILE' writes one",
                      size ? "this is not a trace" : "the file is empty, and so not a trace");
    if (size < sizeof header)
        return TRACE_TRUNCATED;
    if (header.version == 0 || header.version > TRACE_VERSION)
        return refuse(error, "the trace has format version %" PRIu32 ", and this cllint reads 1 to %d",
                      header.version, TRACE_VERSION);
    if (header.fingerprint != (header.version == 1 ? VERSION_1_FINGERPRINT : 0))
        return refuse(error, "the trace is damaged: its header is wrong; record it again");
    reader->decoder = record_decoder_new(header.version);
    reader->next_offset = sizeof header;
    return TRACE_RECORD;
}

// The buffer grows with what is really there, and not with what the header claims.
static void read_bytes(TraceReader *reader, size_t size)
{
    enum { STEP = 1 << 20 };
    GByteArray *block = g_byte_array_set_size(reader->block, 0);
    while (block->len < size && !reader->is_partial) {
        size_t had = block->len, wanted = MIN(size - had, STEP);
        size_t got = fread(g_byte_array_set_size(block, had + wanted)->data + had, 1, wanted, reader->stream);
        g_byte_array_set_size(block, had + got);
        reader->is_partial = got < wanted;
    }
}

static TraceStatus read_block(TraceReader *reader, GError **error)
{
    BlockHeader header;
    reader->offset = reader->next_offset;
    reader->position = 0;
    if (reader->is_partial || fread(&header, sizeof header, 1, reader->stream) != 1)
        return ferror(reader->stream) ? refuse(error, "%s", g_strerror(errno)) : TRACE_TRUNCATED;
    if (header.size != ~header.inverted_size || header.size == 0 || header.size > TRACE_MAX_BLOCK)
        return refuse_damaged(reader, "has a wrong size", error);
    read_bytes(reader, header.size);
    if (!reader->is_partial && XXH3_64bits(reader->block->data, header.size) != header.checksum)
        return refuse_damaged(reader, "fails its checksum", error);
    reader->next_offset += sizeof header + header.size;
    return TRACE_RECORD;
}

static bool is_in_order(TraceReader *reader, const TraceRecord *record)
{
    if (reader->has_run == (record->kind == RECORD_RUN))
        return false;
    reader->has_run = true;
    switch (record->kind) {
    case RECORD_PROCESS:
        reader->stacks = reader->calls = 0;
        reader->has_process = true;
        return true;
    case RECORD_STACK:
        reader->stacks++;
        return reader->has_process;
    case RECORD_CALL:
        reader->calls++;
        return record->call.stack < reader->stacks;
    case RECORD_FACT:
    case RECORD_FAULT:
    case RECORD_KERNEL_COVERAGE:
    case RECORD_RATES:
        return reader->has_process;
    case RECORD_HINT:
        return record->hint.calls_ago < reader->calls;
    default:
        return true;
    }
}

static TraceStatus read_record(TraceReader *reader, TraceRecord *record, GError **error)
{
    TraceStatus status = reader->next_offset ? TRACE_RECORD : read_header(reader, error);
    if (status == TRACE_RECORD && reader->position == reader->block->len)
        status = read_block(reader, error);
    if (status != TRACE_RECORD)
        return status;

    uint32_t size = 0;
    size_t left = reader->block->len - reader->position;
    if (left >= sizeof size)
        memcpy(&size, reader->block->data + reader->position, sizeof size);
    if (left < sizeof size || size > left - sizeof size)
        return reader->is_partial ? TRACE_TRUNCATED : refuse_damaged(reader, "ends inside a record", error);
    const uint8_t *bytes = reader->block->data + reader->position + sizeof size;
    reader->position += sizeof size + size;
    if (!record_decode(reader->decoder, bytes, size, record) || !is_in_order(reader, record))
        return refuse_damaged(reader, "holds a malformed record", error);
    if (record->kind != RECORD_END)
        return TRACE_RECORD;
    if (reader->position < reader->block->len || getc(reader->stream) != EOF)
        return refuse_damaged(reader, "ends the trace, and more bytes follow", error);
    return TRACE_ENDED;
}

TraceStatus trace_read(TraceReader *reader, TraceRecord *record, GError **error)
{
    TraceStatus status;
    do
        status = read_record(reader, record, error);
    while (status == TRACE_RECORD && (record->kind == RECORD_FUNCTION || record->kind >= RECORD_KIND_LIMIT));
    return status;
}
