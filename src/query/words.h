// The words that we look for in users' names and messages, as hints of what their code is for.
#pragma once

#include <stdbool.h>

typedef enum {
    // Functions and files.
    WORDS_TEST,
    WORDS_RUNS_ONCE,
    WORDS_RUNS_AGAIN,
    WORDS_MAKING,
    WORDS_CLEAN_UP,
    WORDS_API_CREATE, // these two tell a wrapper that is named after the function of OpenCL
    WORDS_API_USE,
    WORDS_STATUS_CHECK,
    WORDS_SLEEP,
    WORDS_SYNCHRONIZATION,
    WORDS_CLOCK,
    WORDS_STOPWATCH_BUTTON,
    WORDS_TRANSPOSE,
    WORDS_PRINT,
    WORDS_TEXT_BINARY,
    // Types, variables and members.
    WORDS_DECORATION,
    WORDS_STOPWATCH,
    WORDS_TIMER_START,
    WORDS_ENQUEUE_COST,
    WORDS_REFERENCE_COUNT,
    WORDS_PADDING,
    WORDS_BYTES,
    WORDS_CAPABILITY,
    WORDS_KERNEL,
    WORDS_PROGRAM,
    // Macros.
    WORDS_DEAD_CODE,
    // Messages.
    WORDS_FAILURE,
    WORDS_TROUBLE,
    WORDS_EXPECTATION,
    WORDS_FAILURE_WAS_DUE,
    // Functions of the C++ bindings.
    WORDS_BINDINGS_WAIT,
} Words;

// Whether the text holds one of the words as a whole word, in any case: `initCL` and `my_init2` hold "init",
// and `finite_diff` does not. Accepts NULL.
bool mentions_word(const char *text, Words words);

typedef enum { NAMES_DIFFER, NAMES_OVERLAP, NAMES_MATCH } NameLikeness;

// Two names match where they have the same words, and overlap where one has more: `imageWidth` and `width`.
// A word may be cut short, and decorations such as `d_` do not count. Names of one letter other than w and h
// are like nothing, since each kernel has its own meaning for them.
NameLikeness name_likeness(const char *first, const char *second);
