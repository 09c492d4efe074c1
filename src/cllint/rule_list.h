// --list-rules and --explain.
#pragma once

#include "base/exit_status.h"
#include "report/diagnostic.h"

#include <stdio.h>

void list_rules(FILE *stream);
void list_rules_as_json(FILE *stream);
// Prints the page of a rule, or those of a group.
ExitStatus explain(FILE *stream, const char *name);

const char *page_of(const RuleInfo *rule);
