// A vector's storage goes wherever its owner is copied or moved, and is not freed with the original.
#include "harness.h"

#include <memory>
#include <utility>
#include <vector>

using Row = std::vector<float>;

struct Pass {
    int offset;
    Row results;
};

static void read_into(const Gpu &gpu, cl_mem buffer, float *host)
{
    check(clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, 16 * sizeof(float), host, 0, nullptr, nullptr));
}

void from_a_list(const Gpu &gpu, cl_mem buffer)
{
    std::vector<Pass> passes = {{0, Row(16)}, {1, Row(16)}};
    read_into(gpu, buffer, passes[1].results.data());
    std::vector<Row> rows = {Row(16), Row(16)};
    read_into(gpu, buffer, rows[0].data());
}

void from_a_copy(const Gpu &gpu, cl_mem buffer)
{
    std::vector<Row> copy, range, pushed, repeated;
    {
        std::vector<Row> rows;
        rows.push_back(Row(16));
        copy = rows;
        range.assign(rows.begin(), rows.end());
        pushed.push_back(rows[0]);
        repeated.resize(2, rows[0]);
    }
    read_into(gpu, buffer, copy[0].data());
    read_into(gpu, buffer, range[0].data());
    read_into(gpu, buffer, pushed[0].data());
    read_into(gpu, buffer, repeated[1].data());
}

void from_a_move(const Gpu &gpu, cl_mem buffer)
{
    Row moved, swapped;
    Pass pass;
    std::unique_ptr<float[]> held, exchanged;
    std::vector<std::unique_ptr<float[]>> owners;
    float *before;
    {
        Row first(16), second(16);
        Pass other = {0, Row(16)};
        std::unique_ptr<float[]> one(new float[16]), two(new float[16]), three(new float[16]);
        before = first.data();
        moved = std::move(first);
        std::swap(swapped, second);
        std::swap(pass, other);
        held = std::move(one);
        exchanged.swap(two);
        owners.push_back(std::move(three));
    }
    read_into(gpu, buffer, before);
    read_into(gpu, buffer, moved.data());
    read_into(gpu, buffer, swapped.data());
    read_into(gpu, buffer, pass.results.data());
    read_into(gpu, buffer, held.get());
    read_into(gpu, buffer, exchanged.get());
    read_into(gpu, buffer, owners[0].get());
}

struct Owner {
    float *data = new float[16];
    Owner() = default;
    Owner(const Owner &) {}
    ~Owner() { delete[] data; }
};

void from_a_constructor(const Gpu &gpu, cl_mem buffer)
{
    std::vector<Owner> owners;
    {
        Owner original;
        owners.push_back(original);
    }
    read_into(gpu, buffer, owners[0].data);
}

void with_room_enough(const Gpu &gpu, cl_mem buffer)
{
    Row assigned(16), cleared(32), reserved;
    reserved.reserve(16);
    float *first = assigned.data(), *second = cleared.data(), *third = reserved.data();
    assigned.assign(16, 1);
    cleared.clear();
    cleared.resize(16);
    reserved.resize(16);
    read_into(gpu, buffer, first);
    read_into(gpu, buffer, second);
    read_into(gpu, buffer, third);
}

void really_freed(const Gpu &gpu, cl_mem buffer)
{
    float *dangling;
    {
        Row row(16);
        Row copy = row;
        dangling = copy.data();
    }
    clEnqueueReadBuffer(gpu.queue, buffer, CL_TRUE, 0, 16 * sizeof(float), dangling, 0, nullptr, nullptr); // error: transfer-size
}
