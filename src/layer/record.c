// Encodes a call and its answers. Each argument is recorded by the shape of its role, so no function has code
// of its own here.
#include "layer/record.h"

#include "layer/log.h"
#include "layer/peek.h"
#include "layer/stack.h"
#include "layer/threads.h"
#include "layer/timing.h"

#include <string.h>

enum { MAX_PROPERTIES = 64 };

#define UPPER_HALF (UINT64_MAX << 32)

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static Word word_of(const Intercepted *call, int index)
{
    return call->arguments[word_index(call->function, index)];
}

// The upper half of a 32-bit argument's word is undefined, and an argument of no interest has any width.
static inline uint64_t value_of(const Intercepted *call, int index)
{
    const Word *word = &call->arguments[word_index(call->function, index)];
    if (sizeof *word < sizeof(cl_bitfield) && is_bit_field(call->function->roles[index]))
        return word[0] | (uint64_t)word[1] << 32;
    static const uint64_t undefined[ROLE_LIMIT] = {
        [ROLE_OTHER] = UINT64_MAX,        [ROLE_COUNT] = UPPER_HALF,      [ROLE_DEVICE_COUNT] = UPPER_HALF,
        [ROLE_WAIT_COUNT] = UPPER_HALF,   [ROLE_INFO_NAME] = UPPER_HALF,  [ROLE_BLOCKING] = UPPER_HALF,
        [ROLE_ALIGNMENT] = UPPER_HALF,    [ROLE_ARG_INDEX] = UPPER_HALF,  [ROLE_WORK_DIM] = UPPER_HALF,
        [ROLE_CREATE_TYPE] = UPPER_HALF,  [ROLE_IMAGE_TYPE] = UPPER_HALF, [ROLE_PACKET_SIZE] = UPPER_HALF,
        [ROLE_PACKET_COUNT] = UPPER_HALF, [ROLE_NORMALIZED] = UPPER_HALF, [ROLE_ADDRESSING] = UPPER_HALF,
        [ROLE_FILTER] = UPPER_HALF,
    };
    ApiRole role = call->function->roles[index];
    return role == ROLE_EXECUTION_STATUS ? (uint64_t)(cl_int)*word : *word & ~undefined[role];
}

// `role` is NONE for an argument that points to one item.
static Word claimed_count(const Intercepted *call, ApiRole role)
{
    return role ? smaller(value_of(call, api_param_index(call->function, role)), TRACE_MAX_ITEMS) : 1;
}

static uint64_t load(Word address, size_t size)
{
    uint64_t word = 0;
    if (size == sizeof word) // a constant size compiles to one load
        memcpy(&word, (const void *)address, sizeof word);
    else if (size == sizeof(cl_uint))
        memcpy(&word, (const void *)address, sizeof(cl_uint));
    else
        memcpy(&word, (const void *)address, size);
    return word;
}

static inline void log_items(Word address, size_t count, size_t size)
{
    size_t readable = peek_size(address, count * size);
    if (readable < count * size)
        count = readable / size;
    uint8_t *to = log_room((1 + count) * VARINT_MAX_SIZE);
    if (!to)
        return;
    to = varint_put(to, count);
    for (size_t i = 0; i < count; i++)
        to = varint_put(to, load(address + i * size, size));
    log_used(to);
}

static size_t property_count(Word address, size_t width)
{
    size_t limit = peek_size(address, MAX_PROPERTIES * width) / width;
    for (size_t i = 0; i < limit; i += 2)
        if (load(address + i * width, width) == 0)
            return i + 1;
    return limit;
}

static void log_image_desc(Word address)
{
    cl_image_desc desc;
    if (peek_size(address, sizeof desc) < sizeof desc) {
        log_number(0);
        return;
    }
    memcpy(&desc, (const void *)address, sizeof desc);
    // The levels of a mipmap give origins and sizes another meaning, which the model does not know.
    if (desc.num_mip_levels) {
        log_number(0);
        return;
    }
    const Word items[DESC_ITEM_COUNT] = {
        [DESC_TYPE] = desc.image_type,
        [DESC_WIDTH] = desc.image_width,
        [DESC_HEIGHT] = desc.image_height,
        [DESC_DEPTH] = desc.image_depth,
        [DESC_ARRAY_SIZE] = desc.image_array_size,
        [DESC_ROW_PITCH] = desc.image_row_pitch,
        [DESC_SLICE_PITCH] = desc.image_slice_pitch,
        [DESC_BUFFER] = (Word)desc.buffer,
    };
    log_items((Word)items, DESC_ITEM_COUNT, sizeof *items);
}

// A `length` of 0 stands for a terminated string. Returns the bytes recorded.
static size_t log_string(Word address, size_t length, size_t limit)
{
    length = length ? peek_size(address, smaller(length, limit)) : peek_length(address, limit);
    log_number(address);
    log_text((const char *)address, length);
    return length;
}

static void log_sources(Intercepted *call, Word address, size_t count)
{
    Word lengths = *argument(call, ROLE_SOURCE_LENGTHS);
    size_t length_count = peek_size(lengths, count * sizeof(Word)) / sizeof(Word);
    size_t room = TRACE_MAX_TEXT;
    count = peek_size(address, count * sizeof(Word)) / sizeof(Word);
    log_number(count);
    for (size_t i = 0; i < count; i++) {
        size_t length = i < length_count ? load(lengths + i * sizeof(Word), sizeof(Word)) : 0;
        room -= log_string(load(address + i * sizeof(Word), sizeof(Word)), length, room);
    }
}

static uint32_t answer_count(const Intercepted *call, ApiRole role, Word address)
{
    switch (role) {
    case ROLE_STATUS_OUT:
    case ROLE_OTHER_OUT:
        return 0;
    case ROLE_COUNT_OUT:
    case ROLE_INFO_SIZE_OUT:
        return 1; // the layer asks for these where the program does not
    case ROLE_INFO_VALUE:
        return address != 0;
    default:
        return address ? claimed_count(call, api_roles[role].count) : 0;
    }
}

static void log_what_lies_behind(Intercepted *call, const ApiRoleInfo *role, Word address)
{
    size_t count = claimed_count(call, role->count);
    switch (role->shape) {
    case SHAPE_TRIPLE:
        log_items(address, 3, sizeof(Word));
        break;
    case SHAPE_PROPERTIES:
        log_items(address, property_count(address, property_width(call->function)),
                  property_width(call->function));
        break;
    case SHAPE_BUFFER_REGION:
        log_items(address, 2, sizeof(Word));
        break;
    case SHAPE_IMAGE_FORMAT:
        log_items(address, 2, sizeof(cl_uint));
        break;
    case SHAPE_IMAGE_DESC:
        log_image_desc(address);
        break;
    case SHAPE_ARG_VALUE: // a wider value is data, and is left out
        log_items(address, count > 0 && count <= sizeof(uint64_t), count);
        break;
    case SHAPE_STRING:
        log_number(1);
        log_string(address, 0, TRACE_MAX_TEXT / 2);
        break;
    case SHAPE_STRINGS:
        log_sources(call, address, count);
        break;
    default:
        log_items(address, count, sizeof(Word));
    }
}

// Returns the number of their answers.
static size_t log_arguments(Intercepted *call)
{
    enum { ROOM = 2 * API_MAX_PARAMS * VARINT_MAX_SIZE }; // for all but the items
    const uint8_t *roles = call->function->roles;
    uint8_t *to = log_room(ROOM);
    size_t answers = 0;
    call->answered = 0;
    for (int i = 0; roles[i] && to; i++) {
        const ApiRoleInfo *role = &api_roles[roles[i]];
        uint64_t value = value_of(call, i);
        to = varint_put(to, value);
        if (!shape_has_items(role->shape))
            continue;
        if (shape_is_answer(role->shape)) {
            answers += call->counts[i] = answer_count(call, roles[i], value);
            call->answered |= (call->counts[i] > 0) << i;
            to = varint_put(to, call->counts[i]);
        } else if (!value) {
            *to++ = 0;
        } else {
            log_used(to);
            log_what_lies_behind(call, role, value);
            to = log_room(ROOM);
        }
    }
    if (to)
        log_used(to);
    return answers;
}

bool record_call(Intercepted *call)
{
    Script script;
    python_find_frames(call->caller, &script);
    peek_prepare();
    if (!log_lock())
        return false;
    const ApiFunction *function = call->function;
    call->stack = stack_record(call->frame, call->caller, &script);
    call->log = log_generation();
    call->number = log_count(RECORD_CALL);

    log_begin(RECORD_CALL);
    call->outcome = log_offset();
    log_reserve(sizeof(CallOutcome));
    log_number(api_row(function));
    log_number(call->stack);
    size_t answers = answers_result(function) + answers_host_time(function) + answers_device_time(function);
    answers += log_arguments(call);
    call->answers = log_offset();
    log_reserve(answers * sizeof(uint64_t));
    threads_log(call, timing_log_details(call));
    log_end();
    log_unlock();
    return true;
}

uint64_t record_device_time_offset(const Intercepted *call)
{
    return call->answers + (answers_result(call->function) + 1) * sizeof(uint64_t);
}

static uint64_t patch_word(uint64_t offset, uint64_t word)
{
    log_patch(offset, &word, sizeof word);
    return offset + sizeof word;
}

// The driver has filled this much of a list or of a query's value; the parameter after either one says so.
static Word filled_count(const Intercepted *call, int index)
{
    ApiRole next = call->function->roles[index + 1];
    if (next == ROLE_COUNT_OUT)
        return load(word_of(call, index + 1), sizeof(cl_uint));
    return next == ROLE_INFO_SIZE_OUT ? load(word_of(call, index + 1), sizeof(Word)) : 1;
}

static void patch_answers(const Intercepted *call, int index, uint64_t offset)
{
    Word address = word_of(call, index);
    switch (api_roles[call->function->roles[index]].shape) {
    case SHAPE_HANDLES_OUT:
        for (size_t i = 0, count = smaller(call->counts[index], filled_count(call, index)); i < count; i++)
            offset = patch_word(offset, load(address + i * sizeof(Word), sizeof(Word)));
        break;
    case SHAPE_BYTES_OUT: // a longer answer is left out
        if (filled_count(call, index) <= smaller(sizeof(uint64_t), word_of(call, index - 1)))
            patch_word(offset, load(address, filled_count(call, index)));
        break;
    case SHAPE_UINT_OUT:
        patch_word(offset, load(address, sizeof(cl_uint)));
        break;
    default:
        patch_word(offset, load(address, sizeof(Word)));
    }
}

static void patch_outcome(const Intercepted *call)
{
    const ApiFunction *function = call->function;
    uint64_t offset = call->answers;
    if (answers_result(function))
        offset = patch_word(offset, call->result);
    if (answers_host_time(function))
        offset = patch_word(offset, call->ended - call->began);
    else if (call->began)
        log_patch(call->details + offsetof(CallDetails, brief_time),
                  &(uint32_t){smaller(call->ended - call->began, UINT32_MAX)}, sizeof(uint32_t));
    offset += answers_device_time(function) * sizeof(uint64_t);
    for (unsigned left = call->answered; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        bool is_set = call->status == CL_SUCCESS || function->roles[i] == ROLE_INFO_SIZE_OUT;
        if (word_of(call, i) && is_set)
            patch_answers(call, i, offset);
        offset += call->counts[i] * sizeof(uint64_t);
    }
    CallOutcome outcome = {call->status, smaller(log_count(RECORD_CALL) - call->number, UINT32_MAX)};
    log_patch(call->outcome, &outcome, sizeof outcome);
}

void record_outcome(const Intercepted *call)
{
    if (!log_lock())
        return;
    if (call->log == log_generation())
        patch_outcome(call);
    log_unlock();
}
