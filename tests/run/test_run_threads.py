"""What only the order of a run shows: threads that share a kernel, calls at exit, and a search that gives up."""

import unittest

from runs import PROGRAMS, RunTestCase, findings, line_of
from support import BUILD, VENDORS

AT_EXIT = """#include <CL/cl.h>
#include <stdlib.h>
static cl_context context;
static void clean_up(void) { clReleaseContext(context); }
int main(int argc, char **argv) {
    cl_platform_id platform;
    cl_device_id device;
    if (argc > 1)
        atexit(clean_up);
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (argc == 1)
        atexit(clean_up);
}
"""

SEARCH = """#include <CL/cl.h>
int main(int argc, char **argv) {
    cl_platform_id platforms[8];
    cl_uint count, found;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint i = 0; i < count; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &found) && argc > 1)
            break;
    return 1;
}
"""


class Order(RunTestCase):
    def test_threads_that_share_a_kernel(self):
        source, program = PROGRAMS / "threads.c", self.scenarios("threads.c")
        for scenario, text in [("with_no_lock", "SET(worker->kernel"), ("with_short_locks", "clEnqueueTask"),
                               ("with_a_lock", None), ("with_a_kernel_each", None)]:
            with self.subTest(scenario):
                expected = {(line_of(source, text), "warning", "shared-kernel")} if text else set()
                self.assertEqual(findings(self.watch(program, scenario).report), expected)

    def test_a_handler_that_runs_after_the_drivers(self):
        program = self.compile(self.write("main.c", AT_EXIT))
        self.assertEqual(findings(self.watch(program, "early").report), {(4, "warning", "exit-order")})
        self.assertEqual(findings(self.watch(program).report), set())

    def test_a_search_that_gives_up_with_platforms_left(self):
        program = self.compile(self.write("main.c", SEARCH))
        two = self.drivers((VENDORS / "pocl.icd").read_text().strip(), BUILD / "tests/old-driver/libold-driver.so")
        self.assertEqual(findings(self.watch(program, env=two).report), set())
        self.assertEqual(findings(self.watch(program, "stop", env=two).report), {(7, "warning", "device-search")})


if __name__ == "__main__":
    unittest.main()
