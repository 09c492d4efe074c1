// What a survey comes to: whether zero-copy is possible, under which rule, and what to use.
#pragma once

#include "cldiag/zero-copy/survey.h"

// CL_MEM_USE_HOST_PTR was zero-copy in every row that kept to this. Zeros where there is no such rule.
typedef struct {
    size_t alignment, size_multiple;
} SharingRule;

SharingRule sharing_rule(const Survey *survey);

// The row that stands for a strategy, or NULL where the device lacks it.
const Trial *survey_headline(const Survey *survey, const Strategy *strategy);
// Zero-copy where any row is, and a copy where every buffer is.
Verdict survey_verdict(const Survey *survey);
// The strategy to use: the fastest, among the zero-copy ones if there are any. NULL where none works.
const Trial *survey_choice(const Survey *survey);
// Whether the device gave wrong data anywhere.
bool survey_corrupts(const Survey *survey);

// sample_code.c. A few lines of C that use the strategy, or NULL for one that is never worth choosing.
char *sample_code(const Strategy *strategy);
