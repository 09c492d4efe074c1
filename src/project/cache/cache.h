// Bytes kept on disk from run to run, by key. Whatever goes wrong here costs only time: runs may share it, be
// killed, or find it damaged, full or read-only. Any thread may call these.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct Cache Cache;

typedef struct {
    uint64_t high, low;
} CacheKey;

// `folder` is NULL for the user's default. Nothing is created until something is stored.
Cache *cache_new(const char *folder);
// Also removes the entries that were used longest ago, where this run took the cache past its bounds.
void cache_free(Cache *cache);

const char *cache_header_folder(const Cache *cache);
// `digest` is any number that the caller keeps with the bytes.
GBytes *cache_get(Cache *cache, CacheKey key, uint64_t *digest);
void cache_put(Cache *cache, CacheKey key, uint64_t digest, GBytes *bytes);
