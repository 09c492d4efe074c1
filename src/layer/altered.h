// The contexts and queues that the layer made with other properties than the program gave.
#pragma once

#include "layer/layer.h"

enum { MAX_GIVEN_PROPERTIES = 32 };

// Keys and values, with room for two more keys than the program may give.
typedef struct {
    size_t width; // of each: 8 bytes, or a pointer's
    uint64_t storage[MAX_GIVEN_PROPERTIES + 4];
} PropertyList;

// The value of `key`, or 0.
uint64_t list_value(const PropertyList *list, uint64_t key);
void list_add_bits(PropertyList *list, uint64_t key, uint64_t bits);

typedef struct {
    Word handle;
    unsigned references; // the program's, to a queue
    bool is_switched;    // a queue whose profiling is on only while a sample is enqueued
    PropertyList given;
    size_t given_size; // in bytes, with the closing zero; 0 where the program gave no list
    // A context's own callback, and the levels of hint that it asked for.
    void(CL_CALLBACK *callback)(const char *, const void *, size_t, void *);
    void *user_data;
    uint64_t hint_levels;
} Altered;

// Keeps the list of a call that has succeeded. NULL where it is too long, or memory has run out.
Altered *altered_new(Intercepted *call);

// An object has been made at this address. Takes `altered`, which is NULL for one made as it was asked for.
void altered_remember(Word handle, Altered *altered);
const Altered *altered_find(Word handle);
// Sees each call before the driver does, to learn when an address no longer stands for an altered queue.
void altered_follow(Intercepted *call);
// Answers a query for the property list as the program gave it.
void altered_answer(const Altered *altered, Intercepted *query);
