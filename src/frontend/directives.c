// Reads OpenMP's directives from the text, since the compiler is not asked to and passes over them.
#include "frontend/lower.h"

#include <string.h>

enum { FARTHEST_DIRECTIVE = 512 }; // in bytes

// The beginning of the line that `at` is in, with those that a backslash joins to it.
static const char *line_start(const char *first, const char *at)
{
    for (; at > first; at--)
        if (at[-1] == '\n' && !memchr(MAX(first, at - 3), '\\', at - MAX(first, at - 3)))
            break;
    return at;
}

// What follows `#pragma omp` among the directives just above the node; empty where there is none.
static CodeText clauses_of(Lowering *l, Span span)
{
    CodeText before =
        text_in(l, (Span){span.file, span.begin - MIN(span.begin, FARTHEST_DIRECTIVE), span.begin});
    for (const char *end = before.end; end > before.at;) {
        CodeText line = {line_start(before.at, end), end};
        end = line.at - (line.at > before.at);
        if (!text_peek(line).length)
            continue;
        if (!text_accept(&line, "#"))
            break;
        if (text_accept(&line, "pragma") && text_accept(&line, "omp"))
            return line;
    }
    return (CodeText){before.end, before.end};
}

static bool has_one_thread(CodeText clauses)
{
    for (Slice token; (token = text_token(&clauses)).length;)
        if (slice_is(token, "num_threads"))
            return text_accept(&clauses, "(") && text_accept(&clauses, "1") && text_accept(&clauses, ")");
    return false;
}

// Under `#ifdef _OPENMP` the compiler has left that call out, and all threads would seem to be the first.
static bool hides_thread_number(CodeText code)
{
    return g_strstr_len(code.at, code.end - code.at, "omp_get_thread_num") &&
           g_strstr_len(code.at, code.end - code.at, "_OPENMP");
}

void read_directive(Lowering *l, IrNode *statement)
{
    if (statement->span.in_macro || l->unit->language == LANGUAGE_OPENCL)
        return;
    CodeText clauses = clauses_of(l, statement->span);
    if (clauses.at == clauses.end || has_one_thread(clauses) ||
        hides_thread_number(text_in(l, statement->span)))
        return;
    bool is_parallel = text_accept(&clauses, "parallel");
    if (text_accept(&clauses, "for")) {
        IrNode *loop = statement->kind == IR_BLOCK && statement->count
                           ? (IrNode *)statement->children[statement->count - 1]
                           : statement;
        if (loop->kind != IR_LOOP && loop->kind != IR_FOR_EACH)
            return;
        loop->directive = DIRECTIVE_SHARES_OUT;
        if (ir_child(loop, 1) && !loop->children[1]->directive)
            ((IrNode *)loop->children[1])->directive = DIRECTIVE_SHARE;
    } else if (text_accept(&clauses, "sections")) {
        statement->directive = DIRECTIVE_SHARES_OUT;
    } else if (text_accept(&clauses, "section")) {
        statement->directive = DIRECTIVE_SHARE;
    } else if (is_parallel) {
        statement->directive = DIRECTIVE_TEAM;
    } else if (slice_among(text_peek(clauses),
                           (const char *[]){"critical", "single", "master", "masked", "ordered", NULL})) {
        statement->directive = DIRECTIVE_EXCLUSIVE;
    }
}
