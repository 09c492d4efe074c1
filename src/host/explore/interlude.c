// Sweeps the record and the static variables, and judges each cell by the field that it is in.
#include "host/explore/interlude.h"

#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "model/kernel.h"
#include "model/memory.h"

enum {
    CHANGES = MENTION_SET | MENTION_CLEAR,
    TRANSFERS = MENTION_RETAIN | MENTION_RELEASE | MENTION_HAND_OUT
};

typedef struct {
    Machine *m;
    const LifeCycle *cycle;
    const Operation *next;
    SetUpSummary *summary; // NULL but before the last step
    GHashTable *seen;      // a set of blocks and objects
} Interlude;

// The innermost field at the offset; `outer` where the block's type has none there.
static const StateVar *state_at(const LifeCycle *cycle, const HostBlock *block, int64_t offset,
                                const StateVar *outer)
{
    const IrField *innermost = NULL;
    const IrType *type = block->type;
    if (type && type->size && offset > 0)
        offset %= (int64_t)type->size;
    for (; type; type = part_at(type, &offset)) {
        const IrField *field = field_at(type, offset);
        innermost = field && !field->is_base ? field : innermost;
    }
    return innermost ? state_of_field(cycle->table, innermost) : outer;
}

// Zero often means "not set yet". It holds only for a function that provides for that, and sets it itself.
static bool keeps_zero(const Interlude *interlude, const StateVar *var)
{
    uint32_t own = routine_mentions(interlude->next->routine, var);
    return own & MENTION_TEST && own & MENTION_SET;
}

// A number that the set-up gives a value, and that the next step tests.
static bool is_mode(const Interlude *interlude, const StateVar *var)
{
    if (!(routine_mentions(interlude->next->routine, var) & MENTION_TEST) ||
        (var->type->kind != TYPE_INT && var->type->kind != TYPE_BOOL))
        return false;
    for (uint32_t i = 0; i < interlude->m->life.step; i++)
        if (routine_mentions(interlude->cycle->steps[i]->routine, var) & MENTION_SET ||
            (interlude->cycle->steps[i]->stage != STAGE_CONSTRUCT &&
             routine_mentions(interlude->cycle->steps[i]->routine, var) & MENTION_CLEAR))
            return true;
    return false;
}

static bool is_placeholder(Value value)
{
    const HostBlock *block = value_block(value);
    return value.kind == VALUE_UNSET || (block && number_is(block->size, 0)) ||
           (value.kind == VALUE_INT && (number_is(value.number, 0) || number_is(value.number, -1)));
}

// False where the cell may hold another object by now.
static bool judge_handle(const Interlude *interlude, Object *object, const StateVar *var)
{
    Machine *m = interlude->m;
    uint32_t others = mentions_between(interlude->cycle, var),
             own = routine_mentions(interlude->next->routine, var);
    bool follows_culprit =
        m->life.step > 0 && interlude->cycle->steps[m->life.step - 1] == interlude->cycle->culprit;
    // A function that releases what it has made does not leave it for the next.
    if (object->released && object->references <= 0)
        return follows_culprit && own & MENTION_TEST && !(others & MENTION_RETAIN);
    // Whichever object the place holds, its references are at stake alike.
    bool is_at_stake = own & (MENTION_SET | MENTION_RELEASE) || interlude->next->stage >= STAGE_CLEAN_UP;
    if (others & CHANGES && !is_at_stake)
        return false;
    // A buffer that is made again as need be has a size that other fields keep track of.
    if (object->kind == HANDLE_MEM && (others | own) & MENTION_SET)
        object->memory->size = number_unknown();
    bool is_culprits = interlude->cycle->culprit && interlude->cycle->culprit != last_step(interlude->cycle);
    if (others & TRANSFERS && !(is_culprits && !(others & MENTION_RETAIN)))
        escape_object(m, object);
    else if (object->kind == HANDLE_KERNEL && others & (MENTION_READ | MENTION_SET))
        model_forget_args(m->model, object);
    return true;
}

// Numbers that are not constants cannot be compared between paths, but their bounds and their sources can.
static uint64_t number_print(const Machine *m, Number number, const IrNode *origin)
{
    Interval bounds = path_interval(m->symbols.path, number);
    return hash_mix(hash_mix(number.sum ? (uintptr_t)origin : 0, bounds.low), bounds.high);
}

static uint64_t memory_print(const Machine *m, const Memory *memory)
{
    const Image *image = &memory->image;
    uint64_t print = hash_mix(hash_mix(memory->flags, image->channel_order), image->channel_type);
    Number sizes[] = {memory->size, image->width, image->height, image->depth};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        print = hash_mix(print, number_print(m, sizes[i], NULL));
    return print;
}

static uint64_t object_print(const Machine *m, const Object *object)
{
    uint64_t print = hash_mix(object->made ? object->made->place : 0, object->references);
    if (object->kind == HANDLE_MEM)
        return hash_mix(print, memory_print(m, object->memory));
    if (object->kind != HANDLE_KERNEL)
        return hash_mix(print, (uintptr_t)model_identity(object));
    const Kernel *kernel = object->kernel;
    print = hash_mix(print, kernel->signature ? kernel->signature->param_count : (uintptr_t)kernel->binding);
    for (uint32_t i = 0; i < kernel->args.count; i++)
        print = hash_mix(print, kernel->args.items[i].site ? kernel->args.items[i].site->place : 0);
    return hash_text(print, kernel->name);
}

static uint64_t cell_print(Machine *m, const Cell *cell)
{
    if (cell->is_text)
        return hash_text(0, text_known(&m->arena, cell->text));
    if (cell->value.kind == VALUE_HANDLE)
        return object_print(m, cell->value.object);
    if (cell->value.kind == VALUE_POINTER)
        return hash_mix((uintptr_t)cell->value.block->contents->class,
                        cell->value.block->kind == BLOCK_LITERAL ? (uintptr_t)cell->value.origin : 0);
    return cell->value.kind == VALUE_FUNCTION ? (uintptr_t)cell->value.function
                                              : number_print(m, cell->value.number, cell->value.origin);
}

// Whether every path through the set-up leaves this. While those are explored, it is taken to.
static bool is_agreed(const Interlude *interlude, uint64_t place, uint64_t print, const Object *object,
                      const void **identity)
{
    if (interlude->summary && set_up_summary_is_complete(interlude->summary))
        return set_up_agrees(interlude->summary, place, print, identity);
    if (interlude->summary)
        set_up_summary_learn(interlude->summary, place, print, object);
    return true;
}

static void sweep(const Interlude *interlude, HostBlock *block, const StateVar *outer, uint64_t place);

// False where the cell no longer holds.
static bool judge_cell(const Interlude *interlude, Cell cell, const StateVar *var, uint64_t place)
{
    Value value = cell.value;
    if (value.kind == VALUE_HANDLE)
        return judge_handle(interlude, value.object, var);
    // The handles that the set-up made may suit this value alone.
    if (cell.was_read && value.kind == VALUE_INT)
        return true;
    uint32_t others = mentions_between(interlude->cycle, var);
    if (is_placeholder(value))
        return keeps_zero(interlude, var) ||
               (value.kind == VALUE_INT && !(others & CHANGES) && is_mode(interlude, var));
    if (value.kind != VALUE_POINTER || others & CHANGES || value.block->ended)
        return value.kind != VALUE_POINTER && !(others & CHANGES);
    if (others & TRANSFERS && interlude->next->stage >= STAGE_CLEAN_UP)
        invalidate(interlude->m, value, MAY_KEEP);
    sweep(interlude, value.block, var, place);
    return true;
}

static bool tests_a_mode(const Interlude *interlude)
{
    const Mentions *mentions = &interlude->next->routine->all_mentions;
    for (uint32_t i = 0; i < mentions->count; i++)
        if (is_mode(interlude, mentions->items[i].var))
            return true;
    return false;
}

// Paths that set the same arguments may yet have built the kernel differently. A step that tests no mode must
// suit each build, so any one will do. For another, the kernel is all of them at once. False where nothing
// tells what that is.
static bool allow_for_other_builds(const Interlude *interlude, Object *object, const void *builds)
{
    if (!object || object->kind != HANDLE_KERNEL || builds == model_identity(object) || !interlude->summary ||
        !set_up_summary_is_complete(interlude->summary) || !tests_a_mode(interlude))
        return true;
    if (builds)
        kernel_identify(object, builds);
    return builds;
}

static void sweep_cell(const Interlude *interlude, HostBlock *block, uint32_t index, const StateVar *outer,
                       uint64_t place)
{
    Machine *m = interlude->m;
    Cell cell = block->contents->cells.items[index];
    Object *object = value_object(cell.value);
    const void *identity = NULL;
    place = hash_mix(place, cell.offset.constant);
    g_hash_table_add(interlude->seen, object);
    uint64_t print = cell_print(m, &cell);
    const StateVar *var = state_at(interlude->cycle, block, cell.offset.constant, outer);
    if (judge_cell(interlude, cell, var, place)) {
        if (is_agreed(interlude, place, print, object, &identity) &&
            allow_for_other_builds(interlude, object, identity))
            return;
    } else if (var && var->type->kind == TYPE_POINTER && var->type->target->kind == TYPE_VOID) {
        // It may hold a handle on one path and host memory on another, and other cycles must try both.
        is_agreed(interlude, place, print, NULL, &(const void *){NULL});
    }
    invalidate(m, cell.value, MAY_KEEP);
    if (index < block->contents->cells.count)
        remove_cell(m, block, index, LOSS_OVERWRITTEN, NULL);
    // Without the cell of a nameless kernel, an unknown index would seem to mean one of the others.
    if (identity || (object && model_is_nameless(object))) {
        cell.value.object = model_foreign(m->model, object->kind, identity);
        put_cell(m, block, cell, NULL);
    }
}

// The zeros that are kept become cells, since the rest of the block is forgotten.
static void keep_zeros(const Interlude *interlude, HostBlock *block, const IrType *type, int64_t offset)
{
    for (uint32_t i = 0; i < type->field_count && !type->is_union; i++) {
        const IrField *field = &type->fields[i];
        Value place = pointer_at(pointer_to(block, field->type), offset + field->offset);
        keep_zeros(interlude, block, field->type, place.number.constant);
        if (is_scalar(field->type) && field->type->size && !field->is_bit_field && !cell_at(place) &&
            fill_at(block, place.number.constant) == FILL_ZERO &&
            keeps_zero(interlude, state_of_field(interlude->cycle->table, field)))
            put_cell(interlude->m, block, (Cell){place.number, (int64_t)field->type->size, value_of_int(0)},
                     NULL);
    }
}

static void sweep(const Interlude *interlude, HostBlock *block, const StateVar *outer, uint64_t place)
{
    if (block->kind == BLOCK_LITERAL || !g_hash_table_add(interlude->seen, block))
        return;
    if (block->kind == BLOCK_STATIC && block->var) {
        outer = state_of_variable(interlude->cycle->table, block->var);
        place = (uintptr_t)block->var;
    }
    struct Contents *contents = block->contents;
    bool is_record = block->type && ir_element(block->type)->field_count;
    if (is_record)
        keep_zeros(interlude, block, block->type, 0);
    bool stays_zero = !is_record && !contents->cells.count && !contents->patches.count &&
                      contents->fill == FILL_ZERO && keeps_zero(interlude, outer) &&
                      !(mentions_between(interlude->cycle, outer) & MENTION_SET);
    for (uint32_t i = contents->cells.count; i-- > 0;)
        if (i < contents->cells.count)
            sweep_cell(interlude, block, i, outer, place);
    if (!stays_zero)
        put_patch(interlude->m, block, WHOLE_BLOCK, FILL_UNKNOWN);
    if (block->kind == BLOCK_HEAP &&
        !is_agreed(interlude, ~place, number_print(interlude->m, block->size, NULL), NULL,
                   &(const void *){NULL}))
        block->size = number_unknown();
    block->writes++;
    block->is_cleared = false;
}

bool is_own_setting(const Machine *m, const HostBlock *block, const Cell *cell)
{
    if (block != m->life.subject || cell->was_read)
        return block == m->life.subject;
    const StateVar *var = state_at(m->world->cycle, block, cell->offset.constant, NULL);
    for (uint32_t i = 0; var && i < var->mentions.count; i++) {
        const IrFunction *function = var->mentions.items[i].routine->function;
        if (var->mentions.items[i].kinds & CHANGES && function->kind != FUNCTION_CONSTRUCTOR &&
            !(function_flags(m, function) & EFFECT_OPENCL))
            return false;
    }
    return var;
}

// What the last step does with a variable of the set-up, and what others may do before it, as far as that
// decides whether its cells are kept. Reads do where they make us forget the arguments of an early step.
static uint64_t outlook_on(const LifeCycle *cycle, Mention mention, bool is_early)
{
    bool may_set_arguments = is_early && mention.var->handle == HANDLE_KERNEL && mention.kinds & MENTION_READ;
    uint32_t own = routine_mentions(last_step(cycle)->routine, mention.var),
             others = mentions_between(cycle, mention.var);
    return hash_mix(own & (MENTION_TEST | MENTION_SET | MENTION_RELEASE),
                    others & (CHANGES | MENTION_RETAIN | (may_set_arguments ? MENTION_READ : 0)));
}

uint64_t set_up_key(const LifeCycle *cycle)
{
    uint64_t key = hash_mix(hash_mix((uintptr_t)cycle->family, (uintptr_t)cycle->culprit),
                            last_step(cycle)->stage >= STAGE_CLEAN_UP);
    for (uint32_t i = 0; i + 1 < cycle->count; i++) {
        const Routine *routine = cycle->steps[i]->routine;
        key = hash_mix(key, routine->key);
        for (uint32_t k = 0; k < routine->all_mentions.count; k++)
            key = hash_mix(key, outlook_on(cycle, routine->all_mentions.items[k], i + 2 < cycle->count));
    }
    return key;
}

void pass_interlude(Machine *m)
{
    const LifeCycle *cycle = m->world->cycle;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Interlude interlude = {m, cycle, cycle->steps[m->life.step],
                           m->life.step + 1 == cycle->count ? m->world->set_up : NULL, seen};
    model_pause(m->model);
    if (m->life.subject)
        sweep(&interlude, m->life.subject, NULL, 0);
    for (uint32_t i = 0; i < m->memory.globals.count; i++)
        sweep(&interlude, m->memory.globals.items[i], NULL, 0);
    for (uint32_t i = 0; interlude.summary && i < m->handles.made.count; i++)
        if (m->handles.made.items[i]->has_escaped && !g_hash_table_contains(seen, m->handles.made.items[i]))
            set_up_summary_lose(interlude.summary, m->handles.made.items[i]->kind);
}

void pass_interlude_for(Machine *m, HostBlock *variable)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    sweep(&(Interlude){m, m->world->cycle, m->world->cycle->steps[m->life.step], NULL, seen}, variable, NULL,
          0);
}
