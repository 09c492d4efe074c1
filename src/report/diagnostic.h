// A finding, with its notes and the fixes that it offers. Everything in one lives in its arena.
#pragma once

#include "base/arena.h"
#include "base/span.h"

typedef enum { SEVERITY_ADVICE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// What reports and options know of a rule.
typedef struct {
    const char *id, *group;
    Severity severity; // its usual one
    const char *summary;
    bool runs_live; // cldiag --run applies it too
} RuleInfo;

typedef enum {
    NOTE_PLAIN,
    NOTE_CONDITION, // a decision on the way to the finding: "when 'n' is 257"
    NOTE_CALL,      // a step down from the finding's line to the OpenCL call
    NOTE_REPEAT,    // another place where the same cause shows
} NoteRole;

typedef struct {
    Span span; // with no file, the note is a remark: "= the call fails with ..."
    const char *message;
    NoteRole role;
} Note;

typedef struct {
    Span span; // empty for an insertion
    const char *text;
} Edit;

typedef struct {
    Arena *arena;
    const char *title;
    bool safe;
    bool broken;              // it cannot be made here, so it is not offered
    LIST(Edit) edits;         // those at one offset apply in this order
    LIST(const char *) names; // that it declares
} Fix;

typedef struct {
    Arena *arena;
    const RuleInfo *rule;
    Severity severity;
    Span span;
    Span origin; // the line in a helper from which it was moved to a caller; nowhere for any other
    const char *message;
    const char *gist;  // stands for the message when repeats are merged; may be NULL
    const char *label; // stands after the carets; may be NULL
    // The rule of such findings in release 0.1, which baselines and comments may name. Usually NULL.
    const RuleInfo *former_rule;
    LIST(Note) notes;
    LIST(Fix *) fixes;
    Span scope;     // where it also stands for others of its kind; may be nowhere
    uint64_t count; // how often a running program made the mistake; in source 0, or its repeats and itself
    bool fails;     // makes the exit status 1
    bool is_superseded; // by a finding that saw the same mistake happen
    bool comes_last;    // it follows from other findings
    bool stands_alone;  // it has numbers of its own, and so repeats no other
} Diagnostic;

const char *severity_name(Severity severity);
bool severity_parse(const char *name, Severity *severity);

Diagnostic *diagnostic_new(Arena *arena, const RuleInfo *rule, Span span, const char *message);

// These and the edits below do nothing with a NULL diagnostic or fix: one that was found before.
void label(Diagnostic *d, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Dropped where the span is nowhere.
void note(Diagnostic *d, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Copies the message. A NOTE_CALL is dropped where the finding or another note has that place.
void add_note(Diagnostic *d, Note added);
// A line with no place: what will happen, or what to do. It may hold several lines.
void remark(Diagnostic *d, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Whether the message or a note holds the words.
bool diagnostic_mentions(const Diagnostic *d, const char *words);

// A safe fix changes nothing that a right program does, for any caller and in any configuration, and never
// hides a bug that stays. An unsafe one may be the wrong cure, but adds no crash.
Fix *offer_fix(Diagnostic *d, bool is_safe, const char *title);
Fix *safe_fix(Diagnostic *d, const char *format, ...) G_GNUC_PRINTF(2, 3);
Fix *unsafe_fix(Diagnostic *d, const char *format, ...) G_GNUC_PRINTF(2, 3);
void fix_replace(Fix *fix, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The first fix that is on offer and allowed, which is the one that --fix applies, or NULL.
const Fix *preferred_fix(const Diagnostic *d, bool allow_unsafe);

static inline bool fix_is_offered(const Fix *fix)
{
    return !fix->broken && fix->edits.count > 0;
}
