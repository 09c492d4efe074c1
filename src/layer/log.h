// This process's log: a file that is written through a shared mapping, so that it outlives any death.
#pragma once

#include "layer/layer.h"

// Once, before the first call.
void log_start(void);

// One lock guards the log and all other state of the layer. It is never held while the driver runs.
// False, and not locked, where nothing can be recorded: the log has failed, or a signal handler has
// interrupted the thread that holds the lock.
bool log_lock(void);
void log_unlock(void);

// Changes when a forked child starts a log of its own.
int log_generation(void);
// Records are numbered by kind, from 0.
uint64_t log_count(RecordKind kind);
uint64_t log_offset(void);

void log_begin(RecordKind kind);
void log_number(uint64_t value);
// For many numbers at once: gives a place for so many bytes, or NULL, and then takes the end of those used.
uint8_t *log_room(size_t size);
void log_used(uint8_t *end);
void log_text(const char *text, size_t length);
// Zeros, for log_patch to fill.
void log_reserve(size_t size);
void log_end(void);

void log_patch(uint64_t offset, const void *bytes, size_t size);

uint64_t now(void);
