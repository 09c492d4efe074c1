// One number for all that a parse depended on beyond the request itself. While it stays the same, so would
// the result.
#pragma once

#include "frontend/frontend.h"
#include "project/discover/disk.h"

// `read` and `missing` are the files and the include names that the parse reported. Any thread may call this.
uint64_t digest_of(Disk *disk, const ParseRequest *request, const GPtrArray *read, const GPtrArray *missing);
