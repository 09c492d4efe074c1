// Copies of the wrapper share one place, so code that is given a constant one can still fill it.
#include "probe.h"

#include <memory>

class Event {
public:
    Event() : place(new cl_event) { *place = nullptr; }
    cl_int wait() const { return clWaitForEvents(1, place.get()); }
    std::shared_ptr<cl_event> place;
};

void copy_frame(cl_command_queue queue, const Event &done);

void copy_and_wait(cl_command_queue queue)
{
    Event done;
    copy_frame(queue, done);
    check(done.wait());
}
