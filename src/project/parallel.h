// One loop, spread over threads.
#pragma once

// Of each thread, since deeply nested code is walked by recursion. Linux leaves 128 MiB for the main stack to
// grow into, whatever the limit was at the start.
enum { STACK_BYTES = 96 << 20 };

// Calls `work` on each of `items`, on up to `jobs` threads, and waits for them all.
void parallel_for(unsigned jobs, void **items, unsigned count, void (*work)(void *item, void *data),
                  void *data);
