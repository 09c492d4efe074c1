// Which findings are shown, and which of them fail the run. Users choose by rule, group, level or "all".
#pragma once

#include "report/diagnostic.h"

// Lists of names up to NULL. NULL where the user gave none.
typedef struct {
    char **select, **ignore, **fail_on;
} Choice;

typedef enum {
    NAMES_RULES,            // and groups
    NAMES_RULES_OR_LEVELS,  // and "all"
    NAMES_FAILING_FINDINGS, // those, and "never"
} NameKind;

// NULL for a name of that kind, and otherwise a message that suggests the right one.
char *name_problem(const char *name, NameKind kind);
// "; did you mean 'x'?" for the nearest of the candidates, or `otherwise`.
char *suggestion(const char *name, const char *const *candidates, const char *otherwise);

bool name_covers(const char *name, const RuleInfo *rule);
bool choice_shows(const Choice *choice, const RuleInfo *rule, Severity severity);
bool choice_fails(const Choice *choice, const RuleInfo *rule, Severity severity);
