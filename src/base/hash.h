// Combines numbers and texts into a key.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Never 0.
static inline uint64_t hash_mix(uint64_t hash, uint64_t part)
{
    hash = (hash ^ part) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 29) | 1;
}

// These are slower, and strong enough for the keys of the cache. The text may be NULL.
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);
uint64_t hash_text(uint64_t hash, const char *text);
uint64_t hash_number(uint64_t hash, uint64_t number);
