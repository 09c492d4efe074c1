// Files that are read line by line, through one buffer, all become part of the program.
#include "harness.hpp"
#include <cstring>
#include <fstream>

static void with_streams(const Gpu &gpu)
{
    std::string line, source;
    for (const char *path : {"kernels/whole.cl", "kernels/other.cl"}) {
        std::ifstream file(path);
        while (std::getline(file, line))
            source += line + "\n";
    }
    cl::Program program(gpu.context, source, true);
    cl::Kernel(program, "k").setArg(0, 1.0f); // error: arg-type
    cl::Kernel(program, "other").setArg(0, 1.0f); // error: arg-type
}

static void with_stdio(const Gpu &gpu)
{
    char line[256], source[4096] = "";
    FILE *file = fopen("kernels/whole.cl", "r");
    while (fgets(line, sizeof line, file))
        strcat(source, line);
    file = fopen("kernels/other.cl", "r");
    while (fgets(line, sizeof line, file))
        strcat(source, line);
    cl::Program program(gpu.context, std::string(source), true);
    cl::Kernel(program, "other").setArg(0, 1.0f); // error: arg-type
    cl::Kernel(program, "third"); // error: kernel-name
}

int main()
{
    Gpu gpu;
    with_streams(gpu);
    with_stdio(gpu);
}
