// What the rules share to report a hazard that a kernel's source shows.
#pragma once

#include "kernel/hazard/hazard.h"
#include "rules/rule.h"

// "reads", "writes", "updates".
const char *party_verb(const Party *party);
// "work-item 17", "work-item (3, 4)".
const char *party_phrase(RuleContext *ctx, const Hazard *hazard, const Party *party);
// "__local array 'tile'", "buffer 'x'".
const char *memory_phrase(RuleContext *ctx, const Hazard *hazard);
// "tile[3][4]" or, where the access is not within one element, "bytes 12 to 27".
const char *position_phrase(RuleContext *ctx, const Hazard *hazard, const Party *party);

// The kernel's call that leads to the place, and where the launch's sizes come from.
void note_launch(RuleContext *ctx, Diagnostic *d, const Hazard *hazard, const Party *party);
// Whether the spans of the kernel's nodes are places in a file that a fix can edit.
bool is_editable(const Hazard *hazard, const IrNode *node);
