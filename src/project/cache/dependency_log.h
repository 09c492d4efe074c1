// A result in the cache, with a record of all that was looked at to get it. It is recalled only while a
// second look would show the same. A dependency log belongs to one thread.
#pragma once

#include "project/project.h"

typedef struct DependencyLog DependencyLog;

// Each `subject` has one place in the cache. `premises` is a hash of what the result is known to depend on
// before the work begins.
DependencyLog *dependency_log_new(const Project *project, uint64_t subject, uint64_t premises);
void dependency_log_free(DependencyLog *dependencies);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DependencyLog, dependency_log_free)

// The work has looked at this file or folder, or for it.
void dependency_log_observe(DependencyLog *dependencies, const char *path);
// The work has had a kernel parsed. `inputs` are those of its Parsed.
void dependency_log_observe_kernel(DependencyLog *dependencies, const char *file, const char *const *flags,
                                   Slice inputs);
// The work has failed in a way that it may not next time, so its result is not kept.
void dependency_log_spoil(DependencyLog *dependencies);
// The work builds on that of `part`.
void dependency_log_adopt(DependencyLog *dependencies, const DependencyLog *part);

// NULL where the work has to be done. Else the dependency log is as if it had been.
GBytes *dependency_log_recall(DependencyLog *dependencies);
void dependency_log_keep(const DependencyLog *dependencies, GBytes *result);
