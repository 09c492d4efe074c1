// Reads through the program's pointers, which may be wild.
#pragma once

#include "layer/layer.h"

// Before a thread reads. It may allocate, and so needs no lock to be held.
void peek_prepare(void);

// How many of the `size` bytes at `address` can be read.
size_t peek_size(Word address, size_t size);
// The length of the string, up to `limit` or to memory that cannot be read.
size_t peek_length(Word address, size_t limit);
