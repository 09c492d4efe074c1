// We do not see a closure die, so its copies last as long as the path, and their handles are never lost.
#include "host/interpret/closure.h"

#include "host/interpret/initialize.h"
#include "host/interpret/lvalue.h"
#include "host/interpret/unfollowed.h"
#include "host/memory/memory.h"
#include "host/memory/variables.h"

static void copy_variable(Machine *m, Value slot, const IrNode *name)
{
    const IrType *type = name->type;
    Value original = locate(m, name);
    if (name->var->type->kind == TYPE_REFERENCE) {
        Value referent = pointer_to(block_new(m, BLOCK_STACK, size_of(type), type, FILL_UNKNOWN), type);
        store(m, slot, name->var->type, referent, name);
        slot = referent;
    }
    assign_unseen_copy(m, slot, type, load(m, original, type, NULL), name);
}

Value evaluate_lambda(Machine *m, const IrNode *node)
{
    Value lambda = {VALUE_FUNCTION, .function = node->function};
    invalidate_guarded(m, node->function);
    if (!node->count)
        return lambda;
    Closure *closure = arena_alloc(&m->arena, sizeof *closure + node->count * sizeof(Capture));
    for (uint32_t i = 0; i < node->count; i++) {
        const IrNode *capture = node->children[i];
        HostBlock *block = variable_block(m, capture->var, BLOCK_STACK, FILL_UNKNOWN);
        Value slot = pointer_to(block, capture->var->type);
        if (capture->kind == IR_VAR)
            copy_variable(m, slot, capture);
        else if (ir_child(capture, 0))
            initialize(m, slot, capture->var->type, capture->children[0]);
        closure->captures[closure->count++] = (Capture){capture->var, block};
    }
    LIST_PUSH(&m->arena, &m->memory.closures, closure);
    lambda.number = number_of(m->memory.closures.count);
    return lambda;
}

const Closure *closure_of(const Machine *m, Value function)
{
    int64_t number = function.kind == VALUE_FUNCTION ? function.number.constant : 0;
    return number > 0 && number <= m->memory.closures.count ? m->memory.closures.items[number - 1] : NULL;
}

HostBlock *captured_block(const Closure *closure, const IrVar *var)
{
    for (uint32_t i = 0; closure && i < closure->count; i++)
        if (closure->captures[i].var == var)
            return closure->captures[i].block;
    return NULL;
}
