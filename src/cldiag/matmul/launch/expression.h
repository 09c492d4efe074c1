// The integer expressions of --args, --global, --local and --loop.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; // NULL ends a list
    int64_t value;
} Variable;

typedef struct {
    int64_t value;
    const char *error; // static text, or NULL
    size_t end;        // where the expression ended, or where the error is
    unsigned used;     // bit i is set if variable i appears
} Evaluation;

// Evaluates the longest expression that `text` starts with, and skips the spaces after it. It has numbers,
// variables, parentheses, + - * / % as in C, and roundup, ceildiv, min and max of two arguments. Pure.
Evaluation expression_evaluate(const char *text, const Variable *variables);
