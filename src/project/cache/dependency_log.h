// A result in the cache, with a record of all that was looked at to get it. It is recalled only while a
// second look would show the same. A journal belongs to one thread.
#pragma once

#include "project/project.h"

typedef struct Journal Journal;

// Each `subject` has one place in the cache. `premises` is a hash of what the result is known to depend on
// before the work begins.
Journal *journal_new(const Project *project, uint64_t subject, uint64_t premises);
void journal_free(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_free)

// The work has looked at this file or folder, or for it.
void journal_observe(Journal *journal, const char *path);
// The work has had a kernel parsed. `inputs` are those of its Parsed.
void journal_observe_kernel(Journal *journal, const char *file, const char *const *flags, Slice inputs);
// The work has failed in a way that it may not next time, so its result is not kept.
void journal_spoil(Journal *journal);
// The work builds on that of `part`.
void journal_adopt(Journal *journal, const Journal *part);

// NULL where the work has to be done. Else the journal is as if it had been.
GBytes *journal_recall(Journal *journal);
void journal_keep(const Journal *journal, GBytes *result);
