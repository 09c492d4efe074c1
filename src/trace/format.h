// The bytes of a trace, and of the logs that it is made from; see docs/contributing/tracing.md. The layer
// writes one log for each process, and cldiag seals the logs into a trace. Both hold the same records.
#pragma once

#include "api/api.h"

#include <assert.h>
#include <stddef.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the fixed fields are copied as they are");

#define TRACE_MAGIC "CLTRACE\n"
#define LOG_FOLDER_VARIABLE "CLDIAG_LOG_FOLDER"
#define NO_TIMING_VARIABLE "CLDIAG_NO_TIMING"
#define FULL_TIMING_VARIABLE "CLDIAG_FULL_TIMING"
#define LOG_PREFIX "log-"
#define NOTES_FILE "notes"
#define ASAN_SETTING "verify_asan_link_order=0" // lets the layer be loaded before AddressSanitizer

// A note is one of these letters, a text and a zero byte.
typedef enum {
    NOTE_MISSED = 'm', // something that was not watched
    NOTE_UNSURE = 'u', // the same, but it may have nothing to do with OpenCL
    NOTE_OPENED = 'o', // a library that was opened by a process in which the layer saw no call
} NoteKind;

enum {
    TRACE_VERSION = 2,
    TRACE_MAX_ITEMS = 1 << 16, // of one argument; the rest are left out
    TRACE_MAX_TEXT = 1 << 26,  // the texts of one argument together
    TRACE_MAX_BLOCK = 1 << 27, // so any record fits
    TRACE_MAX_FRAMES = 24,
    TRACE_MAX_FUNCTIONS = 1 << 12,
};

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t fingerprint; // 0 since version 2
} TraceHeader;

#define VERSION_1_FINGERPRINT 0xb7e96fcU // of the one API table that wrote that version

typedef struct {
    uint32_t size, inverted_size; // the second tells a damaged size from a truncated block
    uint64_t checksum;            // XXH3, 64 bits
} BlockHeader;

typedef struct {
    uint64_t started; // CLOCK_MONOTONIC, in nanoseconds
    uint32_t pid;
    uint8_t has_exited, is_cut_short, is_forked, pointer_size;
    char directory[4096];
} LogHeader;

// A record is a 32-bit size, and that many bytes, of which the first is the kind. A reader passes over kinds
// that it does not know, and over bytes after the fields that it knows. So add both at the end only.
typedef enum {
    RECORD_RUN = 1,
    RECORD_PROCESS,
    RECORD_STACK,
    RECORD_CALL,
    RECORD_FACT,
    RECORD_HINT,
    RECORD_END,
    RECORD_FUNCTION,
    RECORD_MISSED,
    RECORD_FAULT,
    RECORD_KERNEL_COVERAGE,
    RECORD_RATES,
    RECORD_KIND_LIMIT
} RecordKind;

// Opens a call's record, and is filled in when the call returns.
typedef struct {
    int32_t status;
    uint32_t returned; // 0 if it never did; else 1 + the number of calls that began meanwhile
} CallOutcome;

// A fact is the answer to a clGet*Info name, or to one of these.
enum {
    FACT_ITEM_SIZE_X = 1, // CL_DEVICE_MAX_WORK_ITEM_SIZES, one by one
    FACT_ITEM_SIZE_Y,
    FACT_ITEM_SIZE_Z,
    FACT_BINARY_GIVEN,    // the hash of a binary that a program gave
    FACT_BINARY_TAKEN,    // and of the one that a program was made from
    FACT_SOURCE_TO_BUILD, // a binary's source, whose options its build will repeat
};

// The answers are the 64-bit words that close a call's record. These come first, where the function has them.
// Add new ones at the end only.
typedef enum { ANSWER_RESULT, ANSWER_HOST_TIME, ANSWER_DEVICE_TIME, ANSWER_LIMIT } Answer;

static inline bool answers_result(const ApiFunction *function)
{
    return function->result != RESULT_STATUS && function->result != RESULT_VOID;
}

static inline bool answers_host_time(const ApiFunction *function)
{
    return function->action == ACTION_CREATE || function->action == ACTION_BUILD ||
           function->action >= ACTION_WAIT;
}

static inline bool answers_device_time(const ApiFunction *function)
{
    return function->action >= ACTION_TRANSFER;
}

// A bit for each Answer that the function has.
static inline uint32_t answers_of(const ApiFunction *function)
{
    return answers_result(function) << ANSWER_RESULT | answers_host_time(function) << ANSWER_HOST_TIME |
           answers_device_time(function) << ANSWER_DEVICE_TIME;
}

// A call's record may end with a text that holds the first so many bytes of this. What is not known is 0.
typedef struct {
    uint64_t began; // CLOCK_MONOTONIC, in nanoseconds
    uint32_t thread;
    // What the answers have no word for: the time in the call or, for a marker or its like, on the device.
    uint32_t brief_time;
    uint64_t queued, started; // of a command, by the device's clock
    uint32_t label;           // transfers of equal bytes have equal labels, which are counted from 1
    uint32_t likeness;
} CallDetails;

// After the details, these three numbers may follow.
typedef struct {
    uint64_t number;    // of the thread, by the order of their first calls
    uint64_t unordered; // the calls that began since it last locked, waited, joined or was started
    bool is_exiting;    // it runs the handlers that were set up before the first call
} CallThread;

// How a transfer's bytes compare with those of the last that had its label.
typedef enum {
    LIKENESS_NEW,
    LIKENESS_GUESSED, // a few of the bytes were compared
    LIKENESS_PROVED,  // all were
    LIKENESS_REFUTED, // those few were equal and others were not, so the label is new
} Likeness;

// Whether an argument's value is followed by a count of items.
static inline bool shape_has_items(ApiShape shape)
{
    return shape > SHAPE_HOST;
}

// Whether those items are among the answers.
static inline bool shape_is_answer(ApiShape shape)
{
    return shape >= SHAPE_HANDLES_OUT;
}

static inline bool shape_is_text(ApiShape shape)
{
    return shape == SHAPE_STRING || shape == SHAPE_STRINGS;
}

// How an argument is written. A trace declares this for each function, so it does not depend on the API
// table.
typedef enum {
    LAYOUT_IGNORED = '-', // a zero
    LAYOUT_VALUE = 'v',
    LAYOUT_ITEMS = 'i',   // the value, a count, and the items
    LAYOUT_TEXTS = 't',   // the same, with a text after each item
    LAYOUT_ANSWERS = 'a', // the value, and a count of items that are among the answers
} Layout;

static inline Layout layout_of(ApiRole role)
{
    ApiShape shape = api_roles[role].shape;
    if (!shape_has_items(shape))
        return role == ROLE_OTHER ? LAYOUT_IGNORED : LAYOUT_VALUE;
    if (shape_is_answer(shape))
        return LAYOUT_ANSWERS;
    return shape_is_text(shape) ? LAYOUT_TEXTS : LAYOUT_ITEMS;
}

enum { VARINT_MAX_SIZE = 10 };

// Seven bits in each byte, the lowest first; the top bit says that more follow.
static inline uint8_t *varint_put(uint8_t *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *to++ = value | 0x80;
    *to++ = value;
    return to;
}
