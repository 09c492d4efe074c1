// The processes that run libclang. Each starts when it is first needed, and lives until the end of the run.
#pragma once

#include "frontend/frontend.h"

typedef struct Workers Workers;

// Precompiled headers go to `folder`, or with NULL to a temporary one.
Workers *workers_new(const char *program, const char *folder);
void workers_free(Workers *workers);

// Waits for a worker's reply (see message.h). It may use `seconds` of processor time. Any thread may call
// this, and each then has its own worker.
GBytes *workers_parse(Workers *workers, const ParseRequest *request, unsigned seconds, GError **error);
