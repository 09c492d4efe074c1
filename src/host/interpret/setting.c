#include "host/interpret/setting.h"

#include "host/interpret/symbols.h"

typedef struct {
    uint64_t key;
    bool has_name, may_vary;
} Question;

static bool add_to_question(const IrNode *node, void *data)
{
    Question *question = data;
    if (node->kind == IR_STRING) {
        question->key = hash_text(question->key, node->string->bytes);
        question->has_name = true;
    } else if (node->kind == IR_VAR || node->kind == IR_MEMBER) {
        question->key = hash_text(question->key, node->kind == IR_VAR ? node->var->name : node->field->name);
        const IrType *type = past_pointer(node->type);
        question->may_vary |= (type->kind != TYPE_RECORD && type->kind != TYPE_UNKNOWN) || type->handle ||
                              is_string_class(type);
    } else if (node->kind == IR_INT) {
        question->key = hash_number(question->key, node->integer);
    } else {
        question->may_vary |= node->kind != IR_CAST && node->kind != IR_CONSTRUCT &&
                              node->kind != IR_ADDRESS && node->kind != IR_DEREF && !node->is_default;
    }
    return !node->is_default;
}

Number setting_behind(Machine *m, const IrNode *condition)
{
    condition = ir_without_casts(condition);
    if (condition && condition->kind == IR_UNARY && condition->op == OP_NOT) {
        Number setting = setting_behind(m, condition->children[0]);
        return number_is_unknown(setting) ? setting : number_apply(OP_EQ, setting, number_of(0));
    }
    const IrFunction *callee = condition && condition->kind == IR_CALL ? ir_callee(condition) : NULL;
    if (!callee || condition->api || function_flags(m, callee) & EFFECT_OPENCL)
        return number_unknown();
    Question question = {hash_text(0, callee->name)};
    for (uint32_t i = 1; i < condition->count; i++)
        ir_walk(condition->children[i], add_to_question, &question);
    if (!question.has_name || question.may_vary)
        return number_unknown();
    return opaque_result(m, (Opaque){OPAQUE_SETTING, number_of((int64_t)(question.key >> 2))}, FREEDOM_GUESS,
                         ANY_INTEGER);
}
