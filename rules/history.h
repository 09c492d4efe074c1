// Notes that show the path to a fault, and questions about where on a path a step is.
#pragma once

#include "query/words.h"
#include "rules/rule.h"

// Each adds nothing where the site is unknown.
void note_at(Diagnostic *d, const Site *site, const char *message);
// Also names the call that led there, where that is outside the present function.
void note_path(RuleContext *ctx, Diagnostic *d, const Site *site, const char *message);
void note_made(RuleContext *ctx, Diagnostic *d, const Object *object);
void note_block(RuleContext *ctx, Diagnostic *d, const HostBlock *block);

// The call as its author sees it: where a helper only passes the kernel or the buffer on, the helper's call.
Span call_span(const Call *call);
// The site itself, or the call in `function` that led to it; the site where there is no such call.
const Site *site_within(const Site *site, const IrFunction *function);
// What the site's caller gives for the node, where that is a parameter which never changes. Else NULL.
const IrNode *given_by_caller(const Site *site, const IrNode *node);
// The site, or the caller of it, whose call has the span among its arguments. NULL for none.
const Site *site_spelling(const Site *site, Span span);
// Whether the node is written in the very call of the API, which neither a helper, a macro nor a template
// shares out. What the call's own text shows then holds whenever it runs.
bool is_written_at_call(const Call *call, const IrNode *node);
// Whether the call that has the span among its arguments is only ever made for this kernel.
bool serves_one_kernel(const Call *call, Span span);
// The site's span, or for a block that ends there its closing brace.
Span site_end(const Site *site);
// Whether the site is where `main` returns.
bool site_ends_main(const Site *site);
// Whether the name of the site's function, or of a caller, holds one of the words.
bool site_suggests(const Site *site, Words words);
// Whether the site's function keeps a count of references, and so may know of more than we have seen.
bool site_counts_references(const Site *site);
