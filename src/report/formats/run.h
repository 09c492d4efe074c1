// The part of a report that only a traced run has. Each function needs `report->run`.
#pragma once

#include "report/json.h"
#include "report/report.h"

// The hints, the buffers and the times.
void write_run_tables(FILE *stream, const Report *report);
// The last of those: where the time went, and what would save the most.
void write_run_times(FILE *stream, const Report *report);
// A line for each thing that went wrong with the program or its trace.
void write_run_troubles(FILE *stream, const Report *report);
void add_run(cJSON *object, const Report *report);

// Adds "file", "line" and "column", and those of the end.
void add_place(cJSON *object, const Report *report, Span span);
