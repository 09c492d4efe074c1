// Sets a path up, runs it and tears it down.
#include "host/interpret/machine.h"

#include "host/explore/life.h"
#include "host/interpret/exit.h"
#include "host/interpret/frame.h"
#include "host/interpret/symbols.h"
#include "host/interpret/weak.h"
#include "host/memory/references.h"
#include "host/opencl/status.h"

World unwatched_world(const World *world)
{
    World unwatched = *world;
    unwatched.observer = (Observer){0};
    unwatched.reach = reach_new();
    unwatched.explorer = explorer_new(world->evidence);
    return unwatched;
}

void unwatched_world_free(World *unwatched)
{
    reach_free(unwatched->reach);
    explorer_free(unwatched->explorer);
}

// What follows a supposed failure is judged by itself.
uint64_t place_of(const Machine *m, const IrNode *node)
{
    return hash_mix(m->frame->place + m->calls.failed_place, (uintptr_t)node);
}

Site *site_at(Machine *m, const IrNode *node)
{
    const Frame *frame = m->frame;
    Site *site = ARENA_NEW(&m->arena, Site);
    *site = (Site){node->span,      place_of(m, node), node,       frame->statement,
                   frame->function, frame->loop,       frame->site};
    return site;
}

void emit(Machine *m, Step step)
{
    m->unseen.model_has_changed = true;
    if (has_ended(m))
        return;
    step.is_aftermath = has_failed(m) && !m->calls.is_handling;
    evidence_step(m->world->evidence, step.site, m->weak.guard, m->weak.freedom);
    if (step.kind == STEP_CALL && m->world->observer.observe)
        evidence_call(m->world->evidence, step.call);
    model_step(m->model, &step);
    if (evidence_is_settled(m->world->evidence))
        m->control.flow = FLOW_STOP;
}

int64_t run_path(World *world, const IrFunction *entry)
{
    Frame outside = {entry, .place = hash_mix(world->has_no_arguments, (uintptr_t)entry)};
    Machine machine = {
        world,
        entry,
        model_new(world->kernels, world->observer),
        .frame = &outside,
        .budget = {STEPS_FOR_A_PATH},
        .symbols = symbols_new(),
        .weak = strong(),
        .memory = {.serial = 1, .statics = g_hash_table_new(NULL, NULL)},
        .threads = {&(Thread){0}},
    };
    Machine *m = &machine;
    evidence_begin_path(world->evidence, m->symbols.path);

    if (world->cycle)
        run_life_cycle(m);
    else
        call_entry(m, entry);
    if (is_main(entry))
        exit_in_order(m, entry->body);
    if (m->budget.was_cut_short && !world->cycle)
        reach_cut_short(world->reach, entry);
    if (!evidence_is_settled(world->evidence))
        vouch_for_held_objects(m);
    excuse_expected_failures(m);

    model_free(m->model);
    g_hash_table_unref(m->memory.statics);
    symbols_free(&m->symbols);
    arena_clear(&m->arena);
    return m->budget.steps_before + STEPS_FOR_A_PATH - m->budget.steps_left;
}
