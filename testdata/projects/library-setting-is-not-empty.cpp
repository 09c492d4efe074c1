// 'folder' is a setting that the library's user gives through set_folder() before building.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string>

struct Settings {
    static std::string folder;
    static void set_folder(const char *path);
    static const std::string &get_folder() { return folder; }
};
std::string Settings::folder;
void Settings::set_folder(const char *path) { folder = path; }

cl_int build(cl_context context, const char *text)
{
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    std::string options = "-I " + Settings::get_folder();
    cl_int status = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
    return status | clReleaseProgram(program);
}
