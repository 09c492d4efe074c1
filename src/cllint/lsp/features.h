// What the editor may ask, and the answers, which are read off a pass.
#pragma once

#include "cllint/lsp/editor.h"
#include "cllint/pass.h"

#define FIX_ALL_KIND "source.fixAll.cllint"

// A pass, as the editor is to see it.
typedef struct {
    const Editor *editor;
    Setup *setup;
    const Pass *pass; // NULL where it failed, which only feature_answer() accepts
} View;

// `place` is the request's position, its range, or else the start of its document. NULL is JSON's null.
typedef cJSON *Answer(const View *view, Span place, const cJSON *params);

Answer answer_hover, answer_definition, answer_references, answer_inlay_hints, answer_completion,
    answer_code_actions, resolve_code_action;

typedef struct {
    const char *method;
    const char *place; // the parameter that says where: "position", "range" or NULL
    Answer *answer;
} Feature;

// NULL for any other method.
const Feature *feature_find(const char *method);
bool feature_accepts(const Feature *feature, const cJSON *params);
// The file that a message is about, or NULL.
const char *request_file(const cJSON *params);
// To a request that a feature accepts.
cJSON *feature_answer(const View *view, const cJSON *request);

// See analyser.h.
cJSON *outcome_json(const View *view, const char *complaints);
cJSON *diagnostic_json(const View *view, const Diagnostic *d);

cJSON *range_json(const View *view, Span span);
cJSON *location_json(const View *view, Span span);
