// program-binary: a binary is handled as text, or a kernel is launched on a device that it was not built for.
#include "model/device.h"
#include "model/queue.h"
#include "query/syntax.h"
#include "query/types.h"
#include "rules/api/info_call.h"
#include "rules/history.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static bool calls(const IrNode *node, const char *suffix)
{
    return node && ir_invoked(node) && g_str_has_suffix(ir_invoked(node)->name, suffix);
}

static bool is_strlen(const IrNode *node)
{
    return calls(node, "strlen");
}

static bool is_file_stream(const IrNode *node)
{
    return calls(node, "fstream") || calls(node, "fstream::open");
}

static bool opens_file(const IrNode *node)
{
    return is_file_stream(node) || calls(node, "fopen") || calls(node, "fopen64") || calls(node, "fopen_s");
}

// Code that names Windows next to the call has another way for it.
static bool provides_for_windows(RuleContext *ctx, const IrNode *opener)
{
    enum { NEARBY_BYTES = 300 };
    Slice file = source_file(ctx->sources, opener->span.file);
    size_t begin = opener->span.begin - MIN(opener->span.begin, NEARBY_BYTES);
    size_t end = MIN(file.length, opener->span.end + NEARBY_BYTES);
    return begin < end &&
           g_regex_match_simple("(?s)^(?=.*(WIN32|_MSC_VER))(?=.*(\"[rwa]\\+?b|::binary))",
                                arena_printf(ctx->arena, "%.*s", (int)(end - begin), file.text + begin),
                                G_REGEX_RAW, 0);
}

// Whether the node opens a file, in a mode that it spells out and that is not binary. Accepts NULL.
static bool opens_as_text(RuleContext *ctx, const IrNode *node)
{
    const IrNode *mode = node && opens_file(node) && node->count > 1 ? node->children[node->count - 1] : NULL;
    if (!mode || provides_for_windows(ctx, node))
        return false;
    if (!is_file_stream(node))
        return mode->kind == IR_STRING && !strchr(mode->string->bytes, 'b');
    const char *text = spelling(ctx, mode);
    return mode->is_default ||
           (text && g_regex_match_simple("^(\\s*\\|?\\s*[\\w:]+::(in|out|ate|app|trunc))+$", text, 0, 0));
}

static Diagnostic *report_text_mode(RuleContext *ctx, const IrNode *opener, const char *deed)
{
    Diagnostic *d = report(ctx, opener->span, "a program's binary is %s in text mode", deed);
    remark(d, "on Windows that changes each byte 0x0A, and a read ends at the first 0x1A");
    const IrNode *mode = opener->children[opener->count - 1];
    const char *text = spelling(ctx, mode);
    if (mode->kind == IR_STRING && text && g_regex_match_simple("^\"[rwa]\\+?\"$", text, 0, 0))
        fix_replace(safe_fix(d, "open it in binary mode"), mode->span, "%.2sb%s", text, text + 2);
    else if (mode->kind != IR_STRING && !mode->is_default && text)
        fix_replace(safe_fix(d, "open it in binary mode"), span_after(mode->span), " | std::ios::binary");
    return d;
}

// NVIDIA's binaries are text.
static bool is_about_text(const Site *site, const Text *path)
{
    g_autofree char *pattern = pattern_of_text(path);
    return mentions_word(pattern, WORDS_TEXT_BINARY) || site_suggests(site, WORDS_TEXT_BINARY);
}

static void check_binary(RuleContext *ctx, const Call *call, const Text *content, Value length)
{
    const TextPiece *piece = content && content->count ? &content->pieces[0] : NULL;
    const Text *path = piece && piece->kind == PIECE_FILE ? piece->path : NULL;
    if ((piece && piece->kind == PIECE_BYTES) || is_about_text(call->site, path))
        return;
    if (path && opens_as_text(ctx, path->opener))
        note_at(report_text_mode(ctx, path->opener, "read"), call->site, "the program is made from it here");
    const IrNode *measure = find_where(length.origin, is_strlen);
    if (!measure)
        return;
    Diagnostic *d = report(ctx, measure->span, "a program's binary is measured with strlen");
    note_at(d, call->site, "this is given too short a length");
    remark(d, "a binary holds bytes of 0; keep the number of bytes that were read");
}

static void check_device(RuleContext *ctx, const Call *call)
{
    const Kernel *kernel = launched_kernel(call);
    const Object *program = kernel ? kernel->program : NULL, *queue = call_handle(call, ROLE_QUEUE);
    if (!program || !object_is_private(program) || !program->program->targets.count || !queue ||
        !queue->queue->device || queue->context != program->context ||
        !devices_lack(program->program->targets.items, program->program->targets.count, queue->queue->device))
        return;
    Diagnostic *d =
        report(ctx, call_span(call), "%s is launched on a device that its program was not built for",
               kernel_phrase(ctx, kernel));
    note_at(d, program->program->built ? program->program->built : program->made,
            "the program is built here, for other devices");
    note_made(ctx, d, queue);
    remark_fails_with(d, CL_INVALID_PROGRAM_EXECUTABLE);
    remark(d, "give the build all of the context's devices, or no list at all");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    check_device(ctx, call);
    if (call->function->result != RESULT_PROGRAM)
        return;
    const Argument *binaries = call_argument(call, ROLE_BINARIES), *il = call_argument(call, ROLE_DATA);
    const Argument *lengths = call_argument(call, ROLE_BINARY_LENGTHS);
    if (il && il->texts)
        check_binary(ctx, call, il->texts[0], call_value(call, ROLE_SIZE));
    for (uint32_t i = 0; binaries && binaries->texts && i < binaries->item_count; i++)
        check_binary(ctx, call, binaries->texts[i], argument_item(lengths, i));
}

// What follows a query of CL_PROGRAM_BINARIES in its function, or in a helper that is given the binary.
typedef struct {
    RuleContext *ctx;
    const IrFunction *function;
    unsigned depth;                // of helpers
    LIST(const IrVar *) holders;   // of the binaries
    LIST(const IrNode *) openings; // declarations, assignments and calls that open files, in order
} Saving;

// The variable that the expression names a part of, or points into; or NULL.
static const IrVar *root_of(const IrNode *node)
{
    while (node && node->kind != IR_VAR)
        node = ir_child(node, node->kind == IR_CALL);
    return node ? node->var : NULL;
}

static bool holds_binary_var(const Saving *saving, const IrVar *var)
{
    for (uint32_t i = 0; i < saving->holders.count; i++)
        if (saving->holders.items[i] == var)
            return true;
    return false;
}

static bool holds_binary(const Saving *saving, const IrNode *node)
{
    return holds_binary_var(saving, root_of(node));
}

// The call that last opened the file, or NULL.
static const IrNode *opener_of(const Saving *saving, const IrVar *file)
{
    for (uint32_t i = saving->openings.count; file && i-- > 0;) {
        const IrNode *node = saving->openings.items[i];
        if (file == (node->kind == IR_DECLARE ? node->var : root_of(node)))
            return find_where(node, opens_file);
    }
    return NULL;
}

static void check_write(const Saving *saving, const IrNode *write, const IrNode *data, const IrNode *file)
{
    const IrNode *opener = holds_binary(saving, data) ? opener_of(saving, root_of(file)) : NULL;
    if (opener && opens_as_text(saving->ctx, opener))
        note(report_text_mode(saving->ctx, opener, "written"), write->span, "the binary is written here");
}

static bool asks_for_binaries(const IrNode *node, const void *ctx)
{
    if (calls(node, "Program::getInfo"))
        return strstr(span_text((RuleContext *)ctx, node->span), "CL_PROGRAM_BINARIES");
    return node->kind == IR_CALL && written_query(node) && written_query(node)->value == CL_PROGRAM_BINARIES;
}

static void add_holder(Saving *saving, const IrVar *var)
{
    if (var && !is_number(var->type) && !holds_binary_var(saving, var))
        LIST_PUSH(saving->ctx->arena, &saving->holders, var);
}

// The pointers that a query fills were set beforehand, as in `binaries[0] = bytes.data()`.
static bool add_storage(const IrNode *node, void *data)
{
    const IrVar *target = node->kind == IR_DECLARE  ? node->var
                          : node->kind == IR_ASSIGN ? root_of(node->children[0])
                                                    : NULL;
    const IrNode *value = target ? ir_without_casts(ir_child(node, node->kind == IR_ASSIGN)) : NULL;
    if (value && holds_binary_var(data, target) &&
        (value->kind == IR_VAR || addressed(value) || calls(value, "::data")))
        add_holder(data, root_of(value));
    return true;
}

static bool is_bytes(const IrNode *node)
{
    return node->type->kind == TYPE_POINTER && node->type->target->size == 1;
}

static void check_as_string(const Saving *saving, const IrNode *call)
{
    bool prints = calls(call, "fprintf") || calls(call, "fputs");
    for (uint32_t i = 1; i < call->count; i++) {
        const IrNode *data = ir_without_casts(call->children[i]);
        // To print one to the console is to look at a driver's assembly.
        if (!is_bytes(data) || !holds_binary(saving, data) ||
            (prints && !opener_of(saving, root_of(call->children[calls(call, "fputs") ? 2 : 1]))))
            continue;
        remark(report(saving->ctx, call->span, "a program's binary is %s",
                      prints ? "written as a string" : "measured with strlen"),
               "it ends at its first byte of 0; use the size that CL_PROGRAM_BINARY_SIZES gives");
    }
}

static bool follow_saving(const IrNode *node, void *data);

static void follow_helper(const Saving *saving, const IrNode *call)
{
    enum { DEEPEST_HELPER = 2 };
    const IrFunction *helper = ir_callee(call);
    if (!helper || !helper->body || saving->depth == DEEPEST_HELPER ||
        mentions_word(helper->name, WORDS_TEXT_BINARY))
        return;
    Saving inner = {saving->ctx, helper, saving->depth + 1};
    for (uint32_t i = helper->kind != FUNCTION_PLAIN; i < helper->param_count; i++)
        if (holds_binary(saving, ir_child(call, i + 1)))
            add_holder(&inner, helper->vars[i]);
    if (inner.holders.count)
        ir_walk(helper->body, follow_saving, &inner);
}

static bool follow_saving(const IrNode *node, void *data)
{
    Saving *saving = data;
    bool is_store = node->kind == IR_DECLARE || node->kind == IR_ASSIGN;
    const IrNode *query = is_store ? find_node(node, asks_for_binaries, saving->ctx) : NULL;
    if (query && !query->api)
        add_holder(saving, node->kind == IR_DECLARE ? node->var : root_of(node));
    if (asks_for_binaries(node, saving->ctx) && node->count > 2) {
        add_holder(saving, root_of(node->api ? api_argument(node, ROLE_INFO_VALUE)
                                             : node->children[node->count - 1]));
        ir_walk(saving->function->body, add_storage, saving);
    } else if ((is_store && find_where(node, opens_file)) || (node->kind == IR_CALL && opens_file(node))) {
        LIST_PUSH(saving->ctx->arena, &saving->openings, node);
    } else if (calls(node, "fwrite") && node->count == 5) {
        check_write(saving, node, node->children[1], node->children[4]);
    } else if (calls(node, "ostream::write") && node->count == 4) {
        check_write(saving, node, node->children[2], node->children[1]);
    } else if (is_strlen(node) || calls(node, "fprintf") || (calls(node, "fputs") && node->count == 3)) {
        check_as_string(saving, node);
    } else if (node->kind == IR_CALL) {
        follow_helper(saving, node);
    }
    return true;
}

static bool names_text_binary(const IrNode *node)
{
    return (node->kind == IR_STRING && mentions_word(node->string->bytes, WORDS_TEXT_BINARY)) ||
           (node->kind == IR_VAR && mentions_word(node->var->name, WORDS_TEXT_BINARY));
}

static void on_function(RuleContext *ctx, const IrFunction *function)
{
    if (find_node(function->body, asks_for_binaries, ctx) &&
        !mentions_word(function->name, WORDS_TEXT_BINARY) && !find_where(function->body, names_text_binary))
        ir_walk(function->body, follow_saving, &(Saving){ctx, function});
}

const Rule rule_program_binary = {
    {"program-binary", "programs", SEVERITY_WARNING,
     "A binary is handled as text, or a program is not built for the queue's device", .runs_live = true},
    .on_function = on_function,
    .on_call = on_call,
};
