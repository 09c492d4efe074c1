#include "host/explore/life.h"

#include "host/explore/interlude.h"
#include "host/interpret/frame.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/references.h"
#include "query/syntax.h"

static void adopt_subject(Machine *m, HostBlock *block)
{
    const Family *family = m->world->cycle->family;
    m->life.subject = block;
    block->type = family->record;
    block->contents->is_temporary = false;
    block->contents->is_subject = true;
    if (!family->is_base)
        block->contents->class = family->record;
}

// With no constructor, a container is empty until the set-up fills it, if nothing else does.
static void construct_containers(Machine *m)
{
    const LifeCycle *cycle = m->world->cycle;
    const IrType *record = cycle->family->record;
    for (uint32_t i = 0; !cycle->family->has_constructor && i < record->field_count; i++) {
        const IrField *field = &record->fields[i];
        const StateVar *var = state_of_field(cycle->table, field);
        if (is_std_vector(field->type) && routine_mentions(cycle->steps[0]->routine, var) == MENTION_SET &&
            !(mentions_between(cycle, var) & MENTION_SET))
            store(m, pointer_at(pointer_to(m->life.subject, NULL), field->offset), pointer_type(m),
                  value_of_int(0), NULL);
    }
}

static Value take_subject(Machine *m, Value pointer, const IrType *type)
{
    HostBlock *block = pointer.block;
    if (!m->life.subject) {
        adopt_subject(m, block);
        construct_containers(m);
    }
    block->contents->is_subject = m->life.has_subject = true;
    return pointer_at(pointer_to(m->life.subject, type), base_offset(m->life.subject->type, type));
}

Value as_subject(Machine *m, Value pointer, const IrType *type)
{
    const IrType *record = m->world->cycle ? m->world->cycle->family->record : NULL;
    HostBlock *block = value_block(pointer);
    if (!record || !block || type->name != record->name || !derives_from(type, record) ||
        !number_is(pointer.number, 0))
        return pointer;
    if (block->contents->is_subject ||
        (!m->life.subject && (block->kind == BLOCK_HEAP || block->kind == BLOCK_UNKNOWN)))
        return take_subject(m, pointer, type);
    if (block->kind != BLOCK_UNKNOWN || block->contents->cells.count)
        return pointer;
    if (!m->life.has_subject)
        return take_subject(m, pointer, type);
    // What a cast finds behind a pointer of no type may be the same record again.
    if (!block->type) {
        block->type = type;
        invalidate(m, pointer_to(m->life.subject, NULL), MAY_DO_ANYTHING);
    }
    return pointer;
}

Value subject_for(Machine *m, const IrFunction *step, uint32_t index, Value unknown)
{
    const IrType *record = m->world->cycle ? m->world->cycle->family->record : NULL,
                 *type = step->vars[index]->type;
    if (!record || unknown.kind != VALUE_POINTER || m->life.has_subject)
        return unknown;
    bool is_this = index == 0 && step->kind != FUNCTION_PLAIN && derives_from(record, type->target);
    return is_this ? take_subject(m, unknown, type->target) : as_subject(m, unknown, type->target);
}

// A user who sees a call fail makes no more.
static bool has_succeeded(Machine *m, const IrFunction *step, Value result)
{
    return is_running(m) && !is_refusal(step->result, result) && !(m->life.subject && m->life.subject->ended);
}

static void begin_step(Machine *m, uint32_t index)
{
    const IrFunction *function = m->world->cycle->steps[index]->routine->function;
    m->life.step = index;
    m->life.has_subject = false;
    m->entry = m->frame->function = function;
    m->frame->place = hash_mix(index ? m->frame->place : 0, (uintptr_t)function);
    m->budget.steps_before += STEPS_FOR_A_PATH - m->budget.steps_left;
    m->budget.steps_left = STEPS_FOR_A_PATH;
    if (index > 0)
        pass_interlude(m);
}

static bool has_returned_early(const Machine *m)
{
    const IrNode *body = m->entry->body, *jump = m->control.jump;
    return jump && jump->kind == IR_RETURN && jump != ir_child(body, body->count - 1) &&
           holds_node(body, jump);
}

// Stops the path where a step fails.
static void run_set_up(Machine *m)
{
    const LifeCycle *cycle = m->world->cycle;
    bool is_whole = true;
    for (uint32_t i = 0; i + 1 < cycle->count; i++) {
        begin_step(m, i);
        const IrFunction *function = m->entry;
        Value result = call_entry(m, function);
        if (!has_succeeded(m, function, result)) {
            m->control.flow = FLOW_STOP;
            return;
        }
        is_whole &= !has_returned_early(m);
        if (!m->life.subject && value_block(as_pointer(result)) &&
            derives_from(past_pointer(function->result), cycle->family->record))
            adopt_subject(m, result.block);
    }
    begin_step(m, cycle->count - 1);
    if (!set_up_summary_is_complete(m->world->set_up)) {
        if (set_up_summary_end_path(m->world->set_up, evidence_route(m->world->evidence), is_whole))
            explorer_mark_telling(m->world->explorer);
        m->control.flow = FLOW_STOP;
    }
}

// The set-up goes the way that its summary has kept.
static void repeat_set_up(Machine *m)
{
    World *world = m->world, unwatched = unwatched_world(world);
    m->world = &unwatched;
    m->life.is_repeating = true;
    model_set_observer(m->model, unwatched.observer);
    run_set_up(m);
    model_set_observer(m->model, world->observer);
    m->life.is_repeating = false;
    m->world = world;
    unwatched_world_free(&unwatched);
}

void run_life_cycle(Machine *m)
{
    const LifeCycle *cycle = m->world->cycle;
    (set_up_summary_is_complete(m->world->set_up) ? repeat_set_up : run_set_up)(m);
    if (has_ended(m))
        return;
    if (cycle->culprit)
        evidence_follows(m->world->evidence, cycle->culprit->routine->function,
                         cycle->culprit == last_step(cycle));
    call_entry(m, m->entry);
    if (cycle->ends_record && m->life.has_subject && !m->life.subject->ended && is_running(m))
        end_record(m, m->life.subject, m->entry);
}
