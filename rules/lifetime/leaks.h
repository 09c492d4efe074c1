// What `leak` and `event-leak` share. Each judges the objects of its own kinds.
#pragma once

#include "rules/rule.h"

// leaks.c
void judge_loss(RuleContext *ctx, const Loss *loss);
bool is_unreleased(const Object *object);
// Notes the retain that the releases do not make up for, if there is one.
void explain_retain(Diagnostic *d, const Object *object);

// leftovers.c
// Judges the events, or all the other objects, that are still referenced when the program ends.
void judge_exit(RuleContext *ctx, bool events);
// The same for a run that failed or was stopped, in which only a great many count.
void judge_break_off(RuleContext *ctx, bool events);
