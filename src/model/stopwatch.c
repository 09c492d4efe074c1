#include "model/stopwatch.h"

#include "model/state.h"

const Stopwatch *model_stopwatch(const Model *model)
{
    return &model->stopwatch;
}

// Once the span has waited for anything, what is left running may be the next piece of work.
void stopwatch_apply(Model *model, const Call *call)
{
    Stopwatch *watch = &model->stopwatch;
    ApiAction action = call->function->action;
    bool blocks = call_argument(call, ROLE_BLOCKING) && !value_is_null(call_value(call, ROLE_BLOCKING));
    if (blocks || action == ACTION_WAIT || call->function->id == API_clGetEventInfo)
        *watch = (Stopwatch){watch->enqueue ? NULL : watch->start};
    else if (watch->start && model_command(model) && (action == ACTION_LAUNCH || action == ACTION_TRANSFER))
        *watch = (Stopwatch){watch->start, call->site, model_command(model)->self};
}
