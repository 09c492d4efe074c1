// The result of a run, and the formats that it is written in.
#pragma once

#include "base/source.h"
#include "report/coverage.h"
#include "report/diagnostic.h"
#include "report/run.h"

#include <stdio.h>

typedef struct {
    Sources *sources;
    const GPtrArray *diagnostics; // in order of file and place
    const Coverage *coverage;
    const RunSummary *run; // NULL unless a trace was checked
    const char *folder;    // paths are shown relative to it
    const char *(*page_of)(const RuleInfo *rule);
    unsigned suppressed, baselined, fixed; // findings that are no longer among the diagnostics
    bool verbose, all_advice;
} Report;

typedef struct {
    const char *name;
    void (*write)(FILE *stream, const Report *report);
    bool tells_coverage;           // without it, the summary goes to standard error
    const char *checkout_variable; // where a CI service names the folder that its paths count from
} Format;

// Up to one with no name. The first is the default.
extern const Format formats[];

void write_text(FILE *stream, const Report *report);
void write_json(FILE *stream, const Report *report);
void write_sarif(FILE *stream, const Report *report);
void write_github(FILE *stream, const Report *report);
void write_gitlab(FILE *stream, const Report *report);
void write_gcc(FILE *stream, const Report *report);

// What was found, what was read and what was not: one line, after a list of the gaps where `verbose` is set.
void write_summary(FILE *stream, const Report *report);

// "src/a.c:12:5", as people count columns. The caller frees it.
char *place_text(const Report *report, Span span);
// The message with its notes, a line each, for formats that have one field for them all.
char *message_with_notes(const Report *report, const Diagnostic *d);

// A kind of gap in the coverage.
typedef struct {
    const char *id, *title;
    const Gaps *gaps;
} GapKind;

enum { GAP_KIND_COUNT = 8 };
GapKind gap_kind(const Coverage *coverage, unsigned index);

// "1 file", "2 files".
#define COUNTED(count) (count), (count) == 1 ? "" : "s"
