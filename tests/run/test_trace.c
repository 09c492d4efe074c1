// The trace's reader against its writer, and against every truncation and every flipped bit of a trace.
#include "trace/reader.h"
#include "trace/writer.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct {
    char *bytes;
    size_t size;
} Bytes;

static const TraceStack stack = {true, 1, {{{"app", 3}, {"main", 4}, 26, {"/src/a.c", 8}, 40}}};

// clWaitForEvents(2, {event, 7}), which took 900 ns and failed.
static GByteArray *encode_wait(uint64_t event)
{
    uint8_t bytes[128] = {RECORD_CALL};
    uint8_t *end = mempcpy(bytes + 1, &(CallOutcome){-58, 1}, sizeof(CallOutcome));
    const uint64_t numbers[] = {API_clWaitForEvents, 0, 2, 0x7000, 2, event, 7};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        end = varint_put(end, numbers[i]);
    end = mempcpy(end, &(uint64_t){900}, sizeof(uint64_t));
    return g_byte_array_append(g_byte_array_new(), bytes, end - bytes);
}

static uint64_t event_of(unsigned call)
{
    return UINT64_MAX >> call % 64;
}

static Bytes write_trace(unsigned calls, bool has_stack)
{
    Bytes trace;
    FILE *stream = open_memstream(&trace.bytes, &trace.size);
    TraceWriter writer = trace_write_begin(stream, &(TraceRun){{"app", 3}, {ENDING_SIGNAL, 11}, 5});
    trace_write_process(&writer,
                        &(TraceProcess){77, {ENDING_EXIT}, .directory = {"/src", 4}, .pointer_size = 4});
    if (has_stack)
        trace_write_stack(&writer, &stack);
    for (unsigned i = 0; i < calls; i++) {
        g_autoptr(GByteArray) call = encode_wait(event_of(i));
        trace_write_encoded(&writer, call->data, call->len);
    }
    trace_write_end(&writer);
    fclose(stream);
    return trace;
}

static void check_record(const TraceRecord *record, unsigned calls)
{
    if (record->kind == RECORD_RUN)
        assert_int_equal(record->run.ending.code, 11);
    if (record->kind == RECORD_PROCESS)
        assert_int_equal(record->process.pointer_size, 4);
    if (record->kind == RECORD_STACK) {
        assert_int_equal(record->stack.frames[0].line, 40);
        assert_memory_equal(record->stack.frames[0].file.text, "/src/a.c", 8);
    }
    if (record->kind == RECORD_CALL) {
        assert_int_equal(record->call.outcome.status, -58);
        assert_int_equal(record->call.host_time, 900);
        assert_int_equal(trace_item(&record->call, ROLE_WAIT_LIST, 0), event_of(calls));
    }
}

// Fails on any record that is not the one that was written.
static TraceStatus read_trace(const char *bytes, size_t size, unsigned *calls)
{
    FILE *stream = fmemopen((void *)bytes, size, "r");
    g_autoptr(TraceReader) reader = trace_reader_new(stream);
    g_autoptr(GError) error = NULL;
    TraceRecord record;
    TraceStatus status;
    for (*calls = 0; (status = trace_read(reader, &record, &error)) == TRACE_RECORD;) {
        check_record(&record, *calls);
        *calls += record.kind == RECORD_CALL;
    }
    assert_int_equal(status == TRACE_REFUSED, error != NULL);
    fclose(stream);
    return status;
}

static void reads_what_was_written_across_blocks(void **state)
{
    (void)state;
    unsigned calls;
    Bytes trace = write_trace(20000, true);
    assert_int_equal(read_trace(trace.bytes, trace.size, &calls), TRACE_ENDED);
    assert_int_equal(calls, 20000);
    free(trace.bytes);
}

static void reads_every_truncation_as_far_as_it_goes(void **state)
{
    (void)state;
    unsigned calls = 0;
    Bytes trace = write_trace(20, true);
    for (size_t size = strlen(TRACE_MAGIC); size < trace.size; size++) {
        unsigned before = calls;
        assert_int_equal(read_trace(trace.bytes, size, &calls), TRACE_TRUNCATED);
        assert_in_range(calls, before, before + 1);
    }
    assert_int_equal(calls, 20);
    free(trace.bytes);
}

static void refuses_every_flipped_bit(void **state)
{
    (void)state;
    unsigned calls;
    Bytes trace = write_trace(20, true);
    for (size_t bit = 0; bit < trace.size * 8; bit++) {
        trace.bytes[bit / 8] ^= 1 << bit % 8;
        assert_int_equal(read_trace(trace.bytes, trace.size, &calls), TRACE_REFUSED);
        trace.bytes[bit / 8] ^= 1 << bit % 8;
    }
    free(trace.bytes);
}

static void refuses_a_call_whose_stack_is_missing(void **state)
{
    (void)state;
    unsigned calls;
    Bytes trace = write_trace(1, false);
    assert_int_equal(read_trace(trace.bytes, trace.size, &calls), TRACE_REFUSED);
    free(trace.bytes);
}

#define WRITE(writer, bytes) trace_write_encoded(writer, bytes, sizeof(bytes) - 1)
#define WORD(low) low "\0\0\0\0\0\0\0"
#define SUCCEEDED "\0\0\0\0\1\0\0\0"

static void reads_the_trace_of_another_release(void **state)
{
    (void)state;
    Bytes trace;
    FILE *stream = open_memstream(&trace.bytes, &trace.size);
    TraceWriter writer = trace_write_begin(stream, &(TraceRun){{"app", 3}});
    trace_write_process(&writer, &(TraceProcess){.pointer_size = 8});
    trace_write_stack(&writer, &stack);
    WRITE(&writer, "\x7f"
                   "a new kind");
    // Function 1000 has a host time and a new answer, and ignores its count. A new field follows its details.
    WRITE(&writer, "\x08\xe8\x07\x0f"
                   "clWaitForEvents"
                   "\x42\x02"
                   "-i");
    WRITE(&writer, "\x04" SUCCEEDED "\xe8\x07\0"
                   "\0"
                   "\x10\x01\x07" WORD("\x09") WORD("\x33") "\0"
                                                            "new");
    WRITE(&writer, "\x08\xe9\x07\x05"
                   "clNew"
                   "\0\x01"
                   "v");
    WRITE(&writer, "\x04" SUCCEEDED "\xe9\x07\0"
                   "\x05");
    trace_write_end(&writer);
    fclose(stream);

    stream = fmemopen(trace.bytes, trace.size, "r");
    g_autoptr(TraceReader) reader = trace_reader_new(stream);
    TraceRecord record;
    for (int i = 0; i < 4; i++)
        assert_int_equal(trace_read(reader, &record, NULL), TRACE_RECORD);
    assert_int_equal(record.call.function->id, API_clWaitForEvents);
    assert_true(trace_argument(&record.call, ROLE_WAIT_COUNT)->is_ignored);
    assert_int_equal(trace_item(&record.call, ROLE_WAIT_LIST, 0), 7);
    assert_int_equal(record.call.host_time, 9);
    assert_int_equal(trace_read(reader, &record, NULL), TRACE_RECORD);
    assert_false(trace_call_is_known(&record.call));
    assert_string_equal(record.call.function->name, "clNew");
    assert_int_equal(trace_read(reader, &record, NULL), TRACE_ENDED);
    fclose(stream);
    free(trace.bytes);
}

// Small bytes make counts and lengths that are nearly right, and so get furthest.
static void decodes_random_bytes_within_their_bounds(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    RecordDecoder *decoder = record_decoder_new(1);
    unsigned accepted = 0;
    for (int round = 0; round < 200000; round++) {
        size_t size = g_rand_int_range(random, 1, 48);
        uint8_t *bytes = g_malloc(size);
        for (size_t i = 0; i < size; i++)
            bytes[i] = g_rand_int_range(random, 0, i == 1 + sizeof(CallOutcome) ? 256 : RECORD_KIND_LIMIT);
        TraceRecord record;
        bool is_call = record_decode(decoder, bytes, size, &record) && record.kind == RECORD_CALL;
        g_free(bytes);
        if (!is_call)
            continue;
        accepted++;
        for (unsigned i = 0; i < api_param_count(record.call.function); i++)
            assert_true(record.call.arguments[i].count < size);
    }
    assert_true(accepted > 0);
    record_decoder_free(decoder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_was_written_across_blocks),
        cmocka_unit_test(reads_every_truncation_as_far_as_it_goes),
        cmocka_unit_test(refuses_every_flipped_bit),
        cmocka_unit_test(refuses_a_call_whose_stack_is_missing),
        cmocka_unit_test(reads_the_trace_of_another_release),
        cmocka_unit_test(decodes_random_bytes_within_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
