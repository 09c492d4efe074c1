// Writes checks for a person (text.c) and for a program (json.c).
#pragma once

#include "cldiag/matmul/report/compare.h"
#include "cldiag/results.h"

void print_check_text(Results *results, Arena *arena, const Check *check);
void print_disagreements_text(Results *results, const Disagreements *disagreements);

void print_check_json(cJSON *array, Arena *arena, const Check *check);
void print_disagreements_json(cJSON *document, const Disagreements *disagreements);
