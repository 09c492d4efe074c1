// The tables of a run's text report.
#pragma once

#include "report/report.h"

// How many of `count` rows to show, and then the line that tells of the others.
uint32_t shown_count(const Report *report, uint32_t count, uint32_t limit);
void write_rest(FILE *stream, uint32_t rest);

void write_heading(FILE *stream, const char *heading);
// The cells of a table, which are new strings, row by row. The headings end with NULL.
GPtrArray *table_new(const char *const *headings);
// Takes the cells. `sides` has an 'l' or an 'r' for each column.
void write_table(FILE *stream, GPtrArray *cells, const char *sides);
