"""A wrapper that the user did not write is followed, and only its user is blamed."""

import unittest
from pathlib import Path

from support import TestCase, lint

WRAPPER = """#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
namespace gpu {
class kernel {
    cl_kernel handle;
public:
    kernel(cl_program program, const char *name) : handle(clCreateKernel(program, name, nullptr)) {}
    ~kernel() { clReleaseKernel(handle); }
    template <class T> void set(cl_uint index, const T &value) { clSetKernelArg(handle, index, sizeof value, &value); }
    void own_mistake() { clSetKernelArg(handle, 0, 0, nullptr); clReleaseKernel(handle); clReleaseKernel(handle); }
};
}
"""
SCALE = "kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }\n"
USER = """#include <%s>
void run_%d(cl_program program)
{
    gpu::kernel scale(program, "scale");
    scale.set(1, %s);
}
"""


class InstalledWrappers(TestCase):
    def findings(self, header, *values):
        self.write(f"system/{header}", WRAPPER)
        self.write("app/scale.cl", SCALE)
        for index, value in enumerate(values):
            self.write(f"app/user{index}.cpp", USER % (header, index, value))
        report = lint(".", "--", "-isystem", self.folder / "system", cwd=self.folder / "app")
        self.assertEqual(report["coverage"]["arguments_checked"], len(values))
        return [(d["file"], d["line"], d["rule"]) for d in report["diagnostics"]]

    def test_the_finding_stands_at_the_users_call(self):
        self.assertEqual(self.findings("gpu.hpp", "2.0"), [("user0.cpp", 5, "arg-size")])

    def test_nothing_is_said_of_the_wrapper(self):
        self.assertEqual(self.findings("gpu.hpp", "2.0f"), [])

    def test_a_large_library_whose_bodies_are_skipped_when_many_files_share_it(self):
        self.assertEqual(self.findings("boost/gpu.hpp", *["2.0f"] * 5, "2.0"), [("user5.cpp", 5, "arg-size")])

    def test_a_copy_of_the_bindings_under_another_name(self):
        self.write("gpu_bindings.h", Path("/usr/include/CL/opencl.hpp").read_bytes())
        self.write("scale.cl", SCALE)
        self.write("user.cpp", '#include "gpu_bindings.h"\nvoid run(cl::Program &program)\n'
                   '{ cl::Kernel scale(program, "scale"); scale.setArg(1, 2.0); }\n')
        report = lint("--ignore", "unchecked-status", ".", cwd=self.folder)
        self.assertEqual([(d["file"], d["rule"]) for d in report["diagnostics"]], [("user.cpp", "arg-size")])
        self.assertEqual((report["coverage"]["arguments"], report["coverage"]["gaps"]), (1, []))


if __name__ == "__main__":
    unittest.main()
