// The pieces that messages and fixes are made of. Each lasts until the step ends.
#pragma once

#include "rules/rule.h"

enum { PAGE_BYTES = 4096 };

// The source text, or "".
const char *span_text(RuleContext *ctx, Span span);
// The node's source text, exactly. NULL with no node, or for one in a macro's body.
const char *spelling(RuleContext *ctx, const IrNode *node);
// The same, in parentheses unless ` * x` can follow it as it stands.
const char *as_factor(RuleContext *ctx, const IrNode *node);
// As that, but a node in a macro's body gives the macro's use, which is right for a constant. May be NULL.
const char *factor_text(RuleContext *ctx, const IrNode *node);
// C code that rounds a size up, and that allocates it in whole pages.
const char *rounded_up_text(RuleContext *ctx, const char *size, int step);
const char *pages_text(RuleContext *ctx, const char *size);

// "'width'" where the node's text is short, and else `otherwise`.
const char *quoted(RuleContext *ctx, const IrNode *node, const char *otherwise);
// "buffer 'd_a'", or "the buffer".
const char *object_phrase(RuleContext *ctx, const Object *object);
// "'samples'", or "the host memory".
const char *block_phrase(RuleContext *ctx, const HostBlock *block);
// "the launch of 'blur'", "the read".
const char *command_phrase(RuleContext *ctx, const ApiFunction *function, const char *kernel_name);
// "4,096".
const char *count_phrase(RuleContext *ctx, uint64_t count);
// "1 byte", "4,096 bytes", "4 * n bytes", or "an unknown number of bytes".
const char *bytes_phrase(RuleContext *ctx, Number size);
// Adds "the call fails with CL_INVALID_ARG_SIZE (-51)".
void remark_fails_with(Diagnostic *d, int status);
// Whether the finding says that its call fails with this status, or that it is refused and not with which.
bool predicts_status(const Diagnostic *d, int status);
