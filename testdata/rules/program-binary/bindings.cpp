#include "harness.hpp"

#include <fstream>

cl::Program load(cl::Context &context, cl::Device &device, const char *path)
{
    std::ifstream in(path, std::ios::in); // warning: program-binary
    std::vector<unsigned char> bytes((std::istreambuf_iterator<char>(in)), std::istreambuf_iterator<char>());
    cl::Program::Binaries binaries{bytes};
    return cl::Program(context, {device}, binaries);
}

void save(cl::Program &program, const char *path)
{
    auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    std::ofstream out(path, std::ios::out); // warning: program-binary
    out.write(reinterpret_cast<const char *>(binaries[0].data()), binaries[0].size());
}
