// The error conditions that the specification lists for each function, and which of them a call meets.
#pragma once

#include "rules/rule.h"

typedef struct {
    RuleContext *ctx;
    const Call *call;
    ApiRole role; // the condition's
} Question;

// How the call meets the condition, in its own numbers. NULL where it does not, or that is unknown.
typedef const char *Check(const Question *q);

typedef enum {
    FOUND_HERE,
    FOUND_ELSEWHERE, // by a more exact rule; its check, if any, only explains a call that has failed
    FOUND_BY_DRIVER, // it depends on the device, its extensions, or a binary's content
    NOT_FOUND,       // the values would show it, and nothing checks them
    NO_MISTAKE,      // a lack of resources
} Detection;

typedef struct {
    Detection detection;
    const char *rule;       // of FOUND_ELSEWHERE
    int status;             // 0 for clSVMAlloc, which only gives NULL
    ApiRole role;           // the parameter at fault; may be ROLE_NONE
    const ApiId *functions; // up to API_FUNCTION_COUNT; NULL for all that have the role and a status
    Check *check;
    const char *text;
} Condition;

// Up to one with no text.
extern const Condition all_conditions[];

// Up to NULL, in the table's order.
const Condition *const *conditions_of(ApiId id);
