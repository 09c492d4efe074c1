// What the timeline and the log share.
#pragma once

#include "replay/export/export.h"

// A line, as each file spells it.
typedef struct {
    char *text;
    const char *json;
} PlaceNames;

struct Export {
    ExportFiles *files;
    GString *text;      // not yet written
    GHashTable *places; // by site
    GHashTable *quoted; // JSON strings, by their text

    // Of the current process.
    uint32_t pid;
    GHashTable *numbers[HANDLE_KIND_COUNT]; // by address
    unsigned counts[HANDLE_KIND_COUNT];
    GHashTable *threads;    // their numbers, by id
    GHashTable *tracks;     // of the queues, by their numbers
    unsigned named_threads; // in the timeline

    uint64_t origin; // the time of the first timed call
    uint64_t arrows, track_count;
    bool has_events;
};

const PlaceNames *place_names(Export *export, const Site *site);
// With its quotes.
const char *json_string(Export *export, const char *text);
// Objects of a kind, and threads, are numbered from 1 as they first appear.
unsigned object_number(Export *export, HandleKind kind, uint64_t address);
unsigned thread_number(Export *export, uint32_t id);

// Moves the decimal point so many digits to the left.
void append_fixed(GString *text, uint64_t number, unsigned decimals);

static inline void append_number(GString *text, uint64_t number)
{
    append_fixed(text, number, 0);
}

// Each appends to `export->text`.
void timeline_process(Export *export, const char *program);
void timeline_call(Export *export, const Call *call, const TraceCall *recorded, Slot slot);
void log_process(Export *export, const char *program);
void log_call(Export *export, const Call *call, const TraceCall *recorded);
