// Sets a path up, runs it and tears it down.
#include "host/interpret/machine.h"

#include "host/interpret/frame.h"
#include "host/interpret/opaque.h"
#include "host/memory/references.h"
#include "host/opencl/status.h"

// What follows a supposed failure is judged apart from the same code after success.
uint64_t place_of(const Machine *m, const IrNode *node)
{
    return hash_mix(m->frame->place + m->has_failed, (uintptr_t)node);
}

Site *site_at(Machine *m, const IrNode *node)
{
    const Frame *frame = m->frame;
    Site *site = ARENA_NEW(&m->arena, Site);
    *site = (Site){node->span,      place_of(m, node), node,       frame->statement,
                   frame->function, frame->loop,       frame->site};
    return site;
}

void emit(Machine *m, const Step *step)
{
    m->model_has_changed = true;
    if (!has_ended(m))
        model_step(m->model, step);
}

int64_t run_path(World *world, Checker *checker, const IrFunction *entry)
{
    Frame outside = {entry, .place = hash_mix(world->has_no_arguments, (uintptr_t)entry)};
    Machine machine = {
        world,
        checker,
        checker ? checker_begin_path(checker, world->kernels) : model_new(world->kernels, (Observer){0}),
        entry,
        .numbers = number_pool_new(),
        .frame = &outside,
        .steps_left = STEPS_FOR_A_PATH,
        .serial = 1,
        .rows = g_hash_table_new(NULL, NULL),
        .statics = g_hash_table_new(NULL, NULL),
        .ranges = g_hash_table_new(NULL, NULL),
        .opaque = opaque_table_new(),
    };
    Machine *m = &machine;

    call_entry(m, entry);
    if (is_main(entry))
        emit(m, &(Step){STEP_EXIT, site_at(m, entry->body)});
    if (m->was_cut_short)
        reach_cut_short(world->reach, entry);
    if (checker) {
        vouch_for_held_objects(m);
        excuse_expected_failures(m);
        checker_end_path(checker);
    } else {
        model_free(m->model);
    }

    g_hash_table_unref(m->rows);
    g_hash_table_unref(m->statics);
    g_hash_table_unref(m->ranges);
    g_hash_table_unref(m->opaque);
    number_pool_free(m->numbers);
    arena_clear(&m->arena);
    return explorer_charge(world->explorer, STEPS_FOR_A_PATH - m->steps_left);
}
