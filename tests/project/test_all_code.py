"""OpenCL code is checked behind switches, in templates, in fragments, in other dialects and past wrappers."""

import json
import unittest

import probes
from probes import HEAD

KERNEL = "kernel void shift(int offset) {}\n"
WRONG = 'double d = 2; cl_kernel k = clCreateKernel(p, "shift", 0); clSetKernelArg(k, 0, sizeof d, &d); clReleaseKernel(k);'


def wrong(name="f"):
    return f"void {name}(cl_program p) {{ {WRONG} }}\n"


class AllCode(probes.TestCase):
    def setUp(self):
        super().setUp()
        self.write("shift.cl", KERNEL)

    def found(self, *arguments):
        """The place of each finding, and the switches that it names. The cache changes nothing."""
        report = self.lint("--ignore", "advice", ".", *arguments)
        self.assertEqual(report, self.lint("--ignore", "advice", ".", *arguments))
        self.unread = report["coverage"]["calls_unread"]
        return [" ".join([f"{found['file']}:{found['line']}", *(note["message"].split("build with ")[1]
                                                                for note in found["notes"] if "build with " in note["message"])])
                for found in report["diagnostics"]]

    def test_each_branch_is_checked_once(self):
        self.write("a.c", f"{HEAD}{wrong('always')}#if MODE == 2\n{wrong()}#elif defined(A) && !defined(B)\n{wrong()}"
                          f"#ifdef C\n{wrong('g')}#endif\n#else\n{wrong()}#endif\n")
        self.assertEqual((self.found(), self.unread), (["a.c:2", "a.c:4 -DMODE=2", "a.c:6 -DA", "a.c:8 -DA -DC", "a.c:11"], 0))

    def test_a_switch_that_is_on_is_not_named(self):
        self.write("a.c", f"{HEAD}#define GPU\n#ifdef GPU\n{wrong()}#ifdef MORE\n{wrong('g')}#endif\n#endif\n")
        self.assertEqual(self.found(), ["a.c:4", "a.c:6 -DMORE"])

    def test_windows_and_macos(self):
        self.write("a.cpp", f"#if defined(_WIN32)\n#include <windows.h>\n{HEAD}{wrong()}"
                            f"#elif defined(__APPLE__)\n#include <OpenCL/opencl.h>\n{wrong()}#endif\n")
        self.assertEqual([place.split()[0] for place in self.found()], ["a.cpp:4", "a.cpp:7"])

    def test_the_users_and_the_builds_choices_stand(self):
        self.write("a.c", f"{HEAD}int other;\n#ifdef GPU\n{wrong()}#endif\n#ifdef NEVER\n{wrong('g')}#endif\n")
        self.assertEqual((self.found(), self.unread), (["a.c:4 -DGPU"], 3))
        self.assertEqual((self.found("--", "-UGPU"), self.unread), ([], 6))
        self.write("compile_commands.json", json.dumps([{"directory": str(self.folder), "file": "a.c", "command": "cc a.c"}]))
        self.assertEqual((self.found(), self.unread), ([], 6))

    def test_switches_are_not_mixed(self):
        for given in "", "#define ON_CPU":
            self.write("a.c", f"""{HEAD}{given}
                void make(cl_device_id *devices) {{
                    cl_context context;
                #ifdef ON_CPU
                    context = clCreateContext(0, 1, &devices[0], 0, 0, 0);
                #endif
                #ifdef ON_GPU
                    context = clCreateContext(0, 1, &devices[1], 0, 0, 0);
                #endif
                #if defined(ON_CPU) || defined(ON_GPU)
                    clReleaseContext(context);
                #endif
                }}""")
            self.assertEqual((self.found(), self.unread), ([], 0))

    def test_a_switch_that_the_code_refuses(self):
        self.write("a.c", f"{HEAD}int other;\n#ifdef GPU\n#error not ready\n{wrong()}#endif\n")
        self.assertEqual((self.found(), self.unread), ([], 3))

    def test_a_switch_for_opencl_that_only_lacks_its_generated_settings(self):
        self.write("a.c", f'{HEAD}#include "config.h"\n#ifdef LIB_OPENCL\n#ifndef LIB_VERSION\n#error no version\n#endif\n'
                          f"{wrong()}#endif\n")
        self.assertEqual((len(self.found()), self.unread), (1, 0))

    def test_a_kernel_gets_its_hosts_switch(self):
        self.write("shift.cl", "#ifdef WIDE\n#define real double\n#else\n#define real float\n#endif\nkernel void shift(real offset) {}\n")
        self.write("a.c", f"{HEAD}int other;\n#ifdef WIDE\n{wrong()}#endif\n")
        self.assertEqual((self.found(), self.unread), ([], 0))

    def test_all_files_get_a_switch_that_changes_a_struct(self):
        self.write("job.h", HEAD + "struct job {\n#ifdef GPU\nlong size;\n#endif\ncl_kernel kernel; };\nvoid start(struct job *, cl_program);\n")
        self.write("start.c", '#include "job.h"\nvoid start(struct job *job, cl_program p) { job->kernel = clCreateKernel(p, "shift", 0); }\n')
        self.write("run.c", '#include "job.h"\nvoid run(struct job *job, cl_program p) { start(job, p);\n#ifdef GPU\n'
                            "clSetKernelArg(job->kernel, 0, sizeof job->size, &job->size);\n#endif\n}\n")
        self.assertEqual(self.found(), ["run.c:4 -DGPU"])

    def test_templates_that_nothing_uses(self):
        self.write("a.hpp", f"""{HEAD}template <class T> {wrong()}template <class T> struct Box {{
            {wrong()}
            void right(cl_program p, T value) {{
                kernel = clCreateKernel(p, "shift", 0);
                clSetKernelArg(kernel, 0, sizeof(T), &value);
                if (sizeof(T) == sizeof(double)) {{ double d = value; clSetKernelArg(kernel, 0, sizeof value, &d); }}
                cl_mem buffer = clCreateBuffer(value.context(), 0, sizeof(T), 0, 0);
                value.adopt(buffer);
            }}
            cl_kernel kernel; }};""")
        self.assertEqual((self.found(), self.unread), (["a.hpp:2", "a.hpp:4"], 0))

    def test_a_template_converts_by_a_constructor(self):
        self.write("a.hpp", """#include <CL/opencl.hpp>
            template <int N> struct Runner {
                std::vector<std::pair<cl::Platform, cl::Device>> devices;
                void run(size_t i) const {
                    auto context = cl::Context(devices[i].second);
                    cl::CommandQueue queue(context);
                    queue.enqueueMarkerWithWaitList(); } };""")
        self.assertEqual((self.found(), self.unread), ([], 0))

    def test_a_functor_behind_a_switch(self):
        self.write("a.cpp", """#include <CL/opencl.hpp>
            #ifdef FAST
            void run(cl::Program program) { cl::KernelFunctor<double>(program, "shift")(cl::EnqueueArgs(cl::NDRange(1)), 2); }
            #endif""")
        self.assertEqual((self.found(), self.unread), (["a.cpp:3 -DFAST"], 0))

    def test_the_functor_of_the_first_bindings(self):
        self.write("vendor/cl.hpp", """#pragma once
            #include <CL/opencl.hpp>
            namespace cl {
            namespace detail {
            template <class T> struct functionImplementation_ { Kernel kernel; Event operator()(const EnqueueArgs &, T); }; }
            template <class T> struct make_kernel : detail::functionImplementation_<T> {
                make_kernel(const Program &program, const string name, cl_int *err = NULL); }; }""")
        self.write("a.cpp", """#include "vendor/cl.hpp"
            void run(cl::Program program) { cl::make_kernel<double>(program, "shift")(cl::EnqueueArgs(cl::NDRange(1)), 2); }""")
        self.assertEqual(self.found(), ["a.cpp:2"])

    def test_fragments(self):
        self.write("a.cpp", '#include "types.h"\n#include "a.inl"\n')
        self.write("types.h", "typedef double real;\n")
        self.write("a.inl", HEAD + wrong().replace("double", "real"))
        self.write("alone.inc", HEAD + wrong("g"))
        self.assertEqual(self.found(), ["a.inl:2", "alone.inc:2"])

    def test_cuda(self):
        self.write("a.cu", f"{HEAD}__global__ void add(int *a) {{ a[threadIdx.x]++; }}\nvoid go(int *a) {{ add<<<1, 8>>>(a); }}\n{wrong()}")
        self.assertEqual(self.found(), ["a.cu:4"])

    def test_objective_c(self):
        for name in "a.m", "b.mm":
            self.write(name, f"""#import <Foundation/Foundation.h>
                #import <OpenCL/opencl.h>
                @interface View {{ cl_mem kept; }}
                @property cl_mem shown;
                - (void)take:(cl_mem)buffer;
                @end
                @implementation View
                - (void)bind:(cl_program)p {{ {WRONG} }}
                - (void)make:(cl_context)context {{
                    kept = clCreateBuffer(context, 0, 64, 0, 0);
                    self.shown = clCreateBuffer(context, 0, 64, 0, 0);
                    cl_mem given = clCreateBuffer(context, 0, 64, 0, 0);
                    [self take:given];
                    cl_mem later = clCreateBuffer(context, 0, 64, 0, 0);
                    ^{{ clReleaseMemObject(later); }}();
                }}
                @end""")
        self.assertEqual(self.found(), ["a.m:8", "b.mm:8"])

    def test_users_of_a_wrapper(self):
        self.write("include/device.hpp", HEAD + """struct Function {
            Function(void *program, const char *name) : kernel(clCreateKernel((cl_program)program, name, 0)) {}
            ~Function() { clReleaseKernel(kernel); }
            template <class T> void bind(cl_uint index, T value) { clSetKernelArg(kernel, index, sizeof value, &value); }
            cl_kernel kernel; };""")
        self.write("include/all.hpp", '#include "device.hpp"\n')
        self.write("src/user.cpp", '#include "all.hpp"\nvoid shift(void *p) { Function(p, "shift").bind(0, 2.0); }\n')
        self.write("src/other.cpp", '#include "all.hpp"\nint twice(int n) { return 2 * n; }\n')
        self.assertEqual([name for name in self.parsed(".") if name.endswith("pp")], ["src/user.cpp"])
        self.assertEqual(len(self.found()), 1)

    def test_a_few_users_stand_for_all_of_a_header_only_library(self):
        self.write("library.hpp", HEAD + """template <class T> void bind(cl_kernel k, cl_uint index, T value) {
                clSetKernelArg(k, index, sizeof value, &value); }
            template <class T> void shift(void *p, T by) { bind(clCreateKernel((cl_program)p, "shift", 0), 0, by); }""")
        for number in range(10, 30):
            self.write(f"user{number}.cpp", f'#include "library.hpp"\nvoid run{number}(void *p) {{ shift(p, 2); }}\n')
        self.assertEqual(sorted(name for name in self.parsed(".") if name.endswith(".cpp")), [f"user{n}.cpp" for n in range(10, 18)])


if __name__ == "__main__":
    unittest.main()
