// Classes that are declared before they are defined, or that have members from a missing header.
#include "probe.h"

#include <absent/vision.hpp>

class Owner;
struct Keeper;
typedef Keeper KeeperName;
void announce(Owner *owner);

struct Keeper { cl_kernel kernel; };

class Owner : public KeeperName {
  public:
    explicit Owner(cl_context context) { kernel = make_kernel(context, TAKES_INT, NULL); }
    ~Owner() { clReleaseKernel(kernel); }
};

void owned(cl_context context)
{
    Owner owner(context);
    PROBE(owner.kernel); // error: arg-type
}

struct Viewer { vision::core::Frame frame; cl_kernel kernel; };

struct Tracker : Viewer {
    void track(cl_context context)
    {
        kernel = make_kernel(context, TAKES_INT, NULL);
        PROBE(kernel); // error: arg-type
        clReleaseKernel(kernel);
    }
};
