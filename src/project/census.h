// Every OpenCL call that the text of the input files holds, and whether any parse has come to it.
#pragma once

#include "project/discover/tree.h"
#include "project/flags/guards.h"

typedef enum {
    CALL_UNREAD,
    CALL_MISREAD, // the compiler came to it, and could make no sense of it
    CALL_READ,
} CallState;

typedef struct {
    const TreeFile *file;
    const Scan *scan;
    CallState *states; // for each of the scan's calls
    const char *text;  // this and the guards are read on first need
    IfBranches guards;
} CountedFile;

typedef struct {
    Arena arena;
    Disk *disk;
    LIST(CountedFile *) files; // in order of path
    GHashTable *by_path;
    GHashTable *setters; // the names of the helpers whose calls count as those of clSetKernelArg do
} Census;

Census *census_new(Disk *disk);
void census_free(Census *census);
// Each file goes through the first before any goes through the second.
void census_add_setters(Census *census, const TreeFile *file);
void census_add_file(Census *census, const TreeFile *file);

// Marks the calls that the unit has, and gives the number that no other had.
unsigned census_add_unit(Census *census, const IrUnit *unit);
// The innermost #if branch around a place in any file, or NULL.
const IfBranch *census_guard_at(Census *census, const char *path, uint32_t offset);
// Whether a call that begins within the span was read, or else one that was not.
bool census_has_any(const Census *census, Span span, bool is_read);
// Adds the calls that were not read, but for those of files that failed.
void census_describe(Census *census, Coverage *coverage);
