// Decodes one record. The bytes may be anything: every count is checked against what is left.
#include "trace/records.h"

#include <string.h>

// How the trace's producer wrote the calls of one function.
typedef struct {
    const ApiFunction *function; // NULL until it is declared
    ApiFunction *unknown;        // stands in for one that the API table lacks
    uint32_t answers;
    char layouts[API_MAX_PARAMS + 1];
    uint32_t changed; // a bit for each parameter that has another layout now
} Declaration;

struct RecordDecoder {
    uint32_t version;
    Declaration declarations[TRACE_MAX_FUNCTIONS];
    // Room for the items of one call.
    uint64_t *items;
    Slice *texts;
    size_t capacity;
};

static size_t bytes_left(const Cursor *cursor)
{
    return cursor->end - cursor->next;
}

static uint64_t fail(Cursor *cursor)
{
    cursor->next = cursor->end;
    cursor->has_failed = true;
    return 0;
}

static inline uint64_t read_number(Cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->next < cursor->end; shift += 7) {
        uint8_t byte = *cursor->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return fail(cursor);
}

uint64_t cursor_number(Cursor *cursor)
{
    return read_number(cursor);
}

static inline uint64_t read_up_to(Cursor *cursor, uint64_t most)
{
    uint64_t value = read_number(cursor);
    return value <= most ? value : fail(cursor);
}

Slice cursor_text(Cursor *cursor)
{
    uint64_t length = read_number(cursor);
    if (length > bytes_left(cursor))
        length = fail(cursor);
    Slice text = {(const char *)cursor->next, length};
    cursor->next += length;
    return text;
}

static inline uint64_t read_word(Cursor *cursor)
{
    uint64_t word;
    if (bytes_left(cursor) < sizeof word)
        return fail(cursor);
    memcpy(&word, cursor->next, sizeof word);
    cursor->next += sizeof word;
    return word;
}

static Ending read_ending(Cursor *cursor)
{
    EndingKind kind = read_up_to(cursor, ENDING_RUNNING);
    return (Ending){kind, read_up_to(cursor, UINT8_MAX)};
}

static void read_run(Cursor *cursor, TraceRun *run)
{
    run->command = cursor_text(cursor);
    run->ending = read_ending(cursor);
    run->nanoseconds = read_number(cursor);
}

static void read_process(Cursor *cursor, TraceProcess *process)
{
    process->pid = read_up_to(cursor, UINT32_MAX);
    process->ending = read_ending(cursor);
    process->is_forked = read_up_to(cursor, true);
    process->is_cut_short = read_up_to(cursor, true);
    process->directory = cursor_text(cursor);
    process->pointer_size = bytes_left(cursor) ? read_number(cursor) : 8;
    if (process->pointer_size != 4 && process->pointer_size != 8)
        fail(cursor);
}

static void read_stack(Cursor *cursor, TraceStack *stack)
{
    stack->through_bindings = read_up_to(cursor, true);
    stack->count = read_up_to(cursor, TRACE_MAX_FRAMES);
    if (stack->count == 0)
        fail(cursor);
    for (TraceFrame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        frame->module = cursor_text(cursor);
        frame->function = cursor_text(cursor);
        frame->offset = read_number(cursor);
        frame->file = cursor_text(cursor);
        frame->line = read_up_to(cursor, UINT32_MAX);
    }
}

static void declare(Declaration *declaration, const char *name, uint32_t answers, const char *layouts)
{
    const ApiFunction *core = api_find(name);
    *declaration = (Declaration){core ? core : api_find_extension(name), .answers = answers};
    g_strlcpy(declaration->layouts, layouts, sizeof declaration->layouts);
    if (!declaration->function || api_param_count(declaration->function) != strlen(layouts)) {
        ApiFunction unknown = {API_FUNCTION_COUNT, g_intern_string(name), .result = RESULT_STATUS};
        declaration->function = declaration->unknown = g_memdup2(&unknown, sizeof unknown);
    }
    for (int i = 0; declaration->function->roles[i]; i++)
        declaration->changed |= (layout_of(declaration->function->roles[i]) != (Layout)layouts[i]) << i;
}

static void read_declaration(Cursor *cursor, RecordDecoder *decoder)
{
    Declaration *declaration = &decoder->declarations[read_up_to(cursor, TRACE_MAX_FUNCTIONS - 1)];
    Slice name_text = cursor_text(cursor);
    uint32_t answers = read_up_to(cursor, UINT32_MAX);
    Slice layout_text = cursor_text(cursor);
    g_autofree char *name = g_strndup(name_text.text, name_text.length);
    g_autofree char *layouts = g_strndup(layout_text.text, layout_text.length);
    if (declaration->function || !name || !layouts || strspn(layouts, "-vita") != layout_text.length)
        fail(cursor);
    else
        declare(declaration, name, answers, layouts);
}

RecordDecoder *record_decoder_new(uint32_t version)
{
    static const struct {
        const char *name;
        uint32_t answers;
        const char *layouts;
    } version_1[] = {
#include "trace/version1.def"
    };
    RecordDecoder *decoder = g_new0(RecordDecoder, 1);
    decoder->version = version;
    for (size_t i = 0; version == 1 && i < G_N_ELEMENTS(version_1); i++)
        declare(&decoder->declarations[i], version_1[i].name, version_1[i].answers, version_1[i].layouts);
    return decoder;
}

void record_decoder_free(RecordDecoder *decoder)
{
    for (size_t i = 0; i < TRACE_MAX_FUNCTIONS; i++)
        g_free(decoder->declarations[i].unknown);
    g_free(decoder->items);
    g_free(decoder->texts);
    g_free(decoder);
}

// Each item takes at least a byte of its record.
static void make_room(RecordDecoder *decoder, size_t record_size)
{
    size_t needed = MIN(record_size, API_MAX_PARAMS * TRACE_MAX_ITEMS);
    if (decoder->capacity >= needed)
        return;
    decoder->capacity = needed;
    decoder->items = g_renew(uint64_t, decoder->items, needed);
    decoder->texts = g_renew(Slice, decoder->texts, needed);
}

// Returns the number of items that the argument takes of the room, of which `used` are taken.
static size_t read_argument(Cursor *cursor, Layout layout, RecordDecoder *decoder, size_t used,
                            TraceArgument *argument)
{
    bool has_items = layout != LAYOUT_VALUE && layout != LAYOUT_IGNORED;
    argument->value = read_number(cursor);
    argument->is_ignored = layout == LAYOUT_IGNORED;
    argument->count = has_items ? read_up_to(cursor, MIN(decoder->capacity - used, TRACE_MAX_ITEMS)) : 0;
    argument->items = decoder->items + used;
    argument->texts = decoder->texts + used;
    for (size_t i = used; i < used + argument->count && layout != LAYOUT_ANSWERS; i++) {
        decoder->items[i] = read_number(cursor);
        if (layout == LAYOUT_TEXTS)
            decoder->texts[i] = cursor_text(cursor);
    }
    return argument->count;
}

static void read_answers(Cursor *cursor, const Declaration *declaration, uint64_t *items, TraceCall *call)
{
    uint64_t answers[ANSWER_LIMIT + 1] = {0}; // the last takes those of later releases
    for (uint32_t left = declaration->answers; left; left &= left - 1)
        answers[MIN(__builtin_ctz(left), ANSWER_LIMIT)] = read_word(cursor);
    call->result = answers[ANSWER_RESULT];
    call->host_time = answers[ANSWER_HOST_TIME];
    call->has_device_time = answers[ANSWER_DEVICE_TIME] > 0;
    call->device_time = answers[ANSWER_DEVICE_TIME] - call->has_device_time;
    for (size_t i = 0; declaration->layouts[i] && !cursor->has_failed; items += call->arguments[i++].count)
        if (declaration->layouts[i] == LAYOUT_ANSWERS)
            for (size_t item = 0; item < call->arguments[i].count; item++)
                items[item] = read_word(cursor);
}

static void read_call(Cursor *cursor, RecordDecoder *decoder, TraceCall *call)
{
    make_room(decoder, bytes_left(cursor) + 1);
    uint64_t outcome = read_word(cursor);
    memcpy(&call->outcome, &outcome, sizeof call->outcome);
    const Declaration *declaration = &decoder->declarations[read_up_to(cursor, TRACE_MAX_FUNCTIONS - 1)];
    call->function = declaration->function;
    call->stack = read_number(cursor);
    if (!call->function)
        fail(cursor);
    for (size_t i = 0, used = 0; declaration->layouts[i]; i++)
        used += read_argument(cursor, declaration->layouts[i], decoder, used, &call->arguments[i]);
    read_answers(cursor, declaration, decoder->items, call);
    Slice details = bytes_left(cursor) ? cursor_text(cursor) : (Slice){""};
    call->details = (CallDetails){0};
    memcpy(&call->details, details.text, MIN(details.length, sizeof call->details));
    call->thread.number = bytes_left(cursor) ? read_number(cursor) : 0;
    call->thread.unordered = bytes_left(cursor) ? read_number(cursor) : 0;
    call->thread.is_exiting = bytes_left(cursor) && read_number(cursor);
    if (!(declaration->answers & 1U << ANSWER_HOST_TIME)) {
        call->host_time = call->details.brief_time;
    } else if (call->details.started && !call->has_device_time) {
        call->has_device_time = true;
        call->device_time = call->details.brief_time;
    }
    // Items in another layout than today's would be taken for what they are not.
    for (uint32_t left = declaration->changed; left; left &= left - 1)
        call->arguments[__builtin_ctz(left)].count = 0;
}

// A text that ends with a zero.
static const char *read_string(Cursor *cursor)
{
    Slice text = cursor_text(cursor);
    if (text.length > 0 && text.text[text.length - 1] == 0)
        return text.text;
    fail(cursor);
    return "";
}

#define READ_NUMBER(field) record->field = read_number(cursor);
#define READ_STRING(field) record->field = read_string(cursor);

static void read_fault(Cursor *cursor, Fault *record)
{
    FAULT_FIELDS(READ_NUMBER, READ_STRING)
}

static void read_coverage(Cursor *cursor, KernelCoverage *record)
{
    COVERAGE_FIELDS(READ_NUMBER, READ_STRING)
}

static void read_rates(Cursor *cursor, TraceRates *rates)
{
    rates->device = read_number(cursor);
    rates->name = cursor_text(cursor);
    rates->count = read_up_to(cursor, TRACE_MAX_RATES);
    for (TransferTimes *row = rates->rows; row < rates->rows + rates->count; row++) {
        row->size = read_number(cursor);
        for (int writes = 0; writes < 2; writes++) {
            row->pageable[writes] = read_number(cursor);
            row->pinned[writes] = read_number(cursor);
        }
    }
}

bool record_decode(RecordDecoder *decoder, const uint8_t *bytes, size_t size, TraceRecord *record)
{
    Cursor cursor = {bytes, bytes + size};
    record->kind = read_up_to(&cursor, UINT16_MAX);
    switch (record->kind) {
    case RECORD_RUN:
        read_run(&cursor, &record->run);
        record->run.has_extensions = decoder->version > 1;
        break;
    case RECORD_PROCESS:
        read_process(&cursor, &record->process);
        break;
    case RECORD_STACK:
        read_stack(&cursor, &record->stack);
        break;
    case RECORD_CALL:
        read_call(&cursor, decoder, &record->call);
        break;
    case RECORD_FACT:
        record->fact.handle = read_number(&cursor);
        record->fact.name = read_number(&cursor);
        record->fact.number = read_number(&cursor);
        record->fact.text = cursor_text(&cursor);
        break;
    case RECORD_HINT:
        record->hint.calls_ago = read_number(&cursor);
        record->hint.level = read_number(&cursor);
        record->hint.text = cursor_text(&cursor);
        break;
    case RECORD_RATES:
        read_rates(&cursor, &record->rates);
        break;
    case RECORD_FUNCTION:
        read_declaration(&cursor, decoder);
        break;
    case RECORD_FAULT:
        read_fault(&cursor, &record->fault);
        break;
    case RECORD_KERNEL_COVERAGE:
        read_coverage(&cursor, &record->coverage);
        break;
    case RECORD_MISSED:
        record->missed.is_certain = read_up_to(&cursor, true);
        record->missed.text = cursor_text(&cursor);
        break;
    default:
        break;
    }
    return !cursor.has_failed && record->kind != 0;
}
