// A range goes into the vector on each of any number of passes, so its size is not known to be 0.
#include "probe.h"

#include <vector>

cl_mem upload_all(cl_context context, const std::vector<std::vector<int>> &rows)
{
    std::vector<int> all;
    for (size_t i = 0; i < rows.size(); i++)
        all.insert(all.end(), rows[i].begin(), rows[i].end());
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, all.size() * sizeof(int), all.data(), nullptr);
}
