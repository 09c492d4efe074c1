// The contexts and queues that the layer made with other properties than the program gave.
#pragma once

#include "layer/layer.h"

enum { ALTERED_MAX_PROPERTIES = 32, ALTERED_LIST_SIZE = ALTERED_MAX_PROPERTIES + 4 };

typedef struct {
    Word handle;
    size_t count; // of `properties`, with the closing zero; 0 where the program gave none
    Word properties[ALTERED_MAX_PROPERTIES];
    // A context's own callback, and the levels of hint that it asked for.
    void(CL_CALLBACK *callback)(const char *, const void *, size_t, void *);
    void *user_data;
    Word hint_levels;
} Altered;

// Keeps the program's list, which may be NULL. NULL where it is too long, or memory has run out.
Altered *altered_new(const Word *properties);
// The value that the program gave for `key`, or 0.
Word altered_property(const Altered *altered, Word key);
// The program's list, with room for two more keys.
void altered_copy_list(const Altered *altered, Word list[ALTERED_LIST_SIZE]);
void list_add_bits(Word list[ALTERED_LIST_SIZE], Word key, Word bits);

// An object has been made at this address. Takes `altered`, which is NULL for one made as it was asked for.
void altered_remember(Word handle, Altered *altered);
const Altered *altered_find(Word handle);
// Answers a query for the property list as the program gave it.
void altered_answer(const Altered *altered, Intercepted *query);
