#include "host/interpret/weak.h"

#include "host/interpret/expression.h"
#include "host/interpret/statement.h"

// A longer guard would cost each later question more than it tells.
enum { LARGEST_GUARD = 24 };

static Number if_short(Number guard)
{
    return number_size(guard) <= LARGEST_GUARD ? guard : number_unknown();
}

Weakness weaken(Machine *m, Number condition, Freedom freedom)
{
    Weakness outer = m->weak;
    m->weak = (Weakness){m->memory.serial, if_short(number_and(outer.guard, condition)),
                         MAX(outer.freedom, freedom)};
    return outer;
}

void assume(Machine *m, Number condition)
{
    path_assume(m->symbols.path, number_or(number_not(m->weak.guard), condition));
}

// Where the code exits, the path is the one on which it did not run.
static void survive_exit(Machine *m)
{
    if (m->control.flow != FLOW_EXIT)
        return;
    m->control.flow = FLOW_NEXT;
    assume(m, number_of(0));
}

void restore_weakness(Machine *m, Weakness outer)
{
    Freedom freedom = m->weak.freedom;
    m->weak = outer;
    if (m->frame->may_have_returned)
        m->weak = (Weakness){MAX(outer.before, m->frame->first_serial), number_unknown(), freedom};
}

void execute_weakly(Machine *m, const IrNode *node, Number condition, Freedom freedom)
{
    if (!node)
        return;
    Weakness outer = weaken(m, condition, freedom), entered = m->weak;
    execute(m, node);
    survive_exit(m);
    if (has_ended(m))
        return;
    Flow flow = m->control.flow;
    m->loops.may_have_broken |= flow == FLOW_BREAK;
    m->frame->may_have_returned |= flow == FLOW_RETURN || flow == FLOW_GOTO;
    m->loops.may_have_continued |= flow == FLOW_CONTINUE;
    m->control.flow = FLOW_NEXT;
    m->control.entering = NULL;

    Number goes_on = flow == FLOW_NEXT ? m->weak.guard : number_of(0);
    if (!m->loops.may_have_broken && !m->loops.may_have_continued)
        restore_weakness(m, outer);
    if (m->weak.before)
        m->weak.guard = number_equal(goes_on, entered.guard)
                            ? outer.guard
                            : if_short(number_or(number_and(outer.guard, number_not(condition)), goes_on));
}

Value evaluate_weakly(Machine *m, const IrNode *node, Number condition)
{
    Weakness outer = weaken(m, condition, number_freedom(condition));
    Value value = evaluate(m, node);
    survive_exit(m);
    m->weak = outer;
    return value;
}
