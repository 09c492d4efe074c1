"""Which fix a finding offers: a safe one, an unsafe one, or none where any could do harm."""

import unittest

import support

HEAD = r"""#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include "macros.h"
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel_of(const char *name)
{
    const char *source = "kernel void fill(global int *v) { v[get_global_id(0)] = 7; }"
        "kernel void twice(global const int *in, global int *out) { out[0] = 2 * in[0]; }"
        "kernel void put(int n) {} kernel void put_long(ulong n) {}"
        "kernel void steps(global int *v) { barrier(CLK_GLOBAL_MEM_FENCE); }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    clReleaseProgram(program);
    return kernel;
}
"""
MACROS = """#ifdef PROFILE
#define WAIT() clWaitForEvents(1, \\
    &done)
#else
#define WAIT()
#endif
#define REPORT() WAIT()
#define WITH(done) (done)
"""
BUFFER = "cl_mem b = clCreateBuffer(context, 0, 8192, NULL, NULL);"
SILENT = "no finding"


class Offers(support.TestCase):
    def offer(self, rule, body, helpers=""):
        self.write("macros.h", MACROS)
        source = self.write("main.c", f"{HEAD}{helpers}\nint run(int n)\n{{\n{body}\nreturn 0;\n}}\n")
        found = [d for d in support.lint("--select", rule, source)["diagnostics"] if d["line"] > HEAD.count("\n")]
        self.fixes = [fix for d in found for fix in d["fixes"]]
        kinds = {"safe" if fix["safe"] else "unsafe" for fix in self.fixes}
        return SILENT if not found else " and ".join(sorted(kinds)) or None

    def expect(self, rule, *cases):
        for wanted, *code in cases:
            with self.subTest(code):
                self.assertEqual(self.offer(rule, *code), wanted)

    def test_an_event_is_dropped_only_where_no_configuration_uses_it(self):
        loop = 'for (int i = 0; i < 9; i++) {\ncl_event done = NULL;\n%s;\n%s\n}'
        launch = "clEnqueueBarrierWithWaitList(queue, 0, NULL, &done)"
        self.expect("event-leak",
                    ("safe", loop % (launch, 'WITH(n); puts("done"); // done')),
                    (None, loop % (launch, "#ifdef PROFILE\nclWaitForEvents(1, &done);\n#endif")),
                    (None, loop % (launch, "REPORT();")),
                    ("unsafe", loop % ("clEnqueueMarker(queue, &done)", "")))

    def test_a_release_is_right_on_every_path(self):
        exit_early = "if (n) return 1;\nclReleaseMemObject(b);"
        self.expect("leak",
                    ("unsafe", BUFFER + exit_early),
                    ("unsafe", BUFFER + "if (n > 1) { clReleaseMemObject(b); return 2; }" + exit_early),
                    (None, "cl_mem b; if (n) goto out; b = clCreateBuffer(context, 0, 4, NULL, NULL); out: puts(\"\");"),
                    (None, "cl_mem b; if (n) b = clCreateBuffer(context, 0, 4, NULL, NULL);"),
                    (None, BUFFER + "\n#ifdef TIDY\nclReleaseMemObject(b);\n#endif"),
                    (None, f"\n#ifndef SMALL\n{BUFFER}\n#endif"),
                    (None, BUFFER + "cl_mem alias = b; if (n > 5) clReleaseMemObject(alias); if (n) return 1;"),
                    (None, BUFFER + 'static cl_kernel k; k = kernel_of("fill"); clSetKernelArg(k, 0, sizeof b, &b);'))

    def test_a_project_with_wrappers_gets_no_plain_call(self):
        wrapper = "static int live; void drop(cl_mem m) { live--; clReleaseMemObject(m); }"
        self.assertEqual(self.offer("leak", BUFFER, wrapper), "unsafe")
        self.assertIn("drop(b);", self.fixes[0]["edits"][0]["text"])
        table = "struct { cl_int (*clReleaseMemObject)(cl_mem); } api; void f(cl_mem *m) { api.clReleaseMemObject(*m); }"
        self.expect("leak", (None, BUFFER, table),
                    (None, BUFFER, "void pool_free(int pool, cl_mem m); void f(cl_mem *m) { pool_free(1, *m); }"))

    def test_a_local_size(self):
        launch = "size_t global = 2048, local = 1; clEnqueueNDRangeKernel(queue, k, 1, NULL, &global, &local, 0, NULL, NULL);"
        self.expect("tiny-work-group",
                    ("unsafe", 'cl_kernel k = kernel_of("fill");' + launch),
                    (SILENT, 'cl_kernel k = kernel_of("steps");' + launch),
                    (None, 'launch(kernel_of("fill"));', f"static void launch(cl_kernel k) {{ {launch} }}"))

    def test_flags_are_not_widened_for_swapped_buffers(self):
        body = """cl_kernel k = kernel_of("twice");
            cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY, 4, NULL, NULL);
            cl_mem out = clCreateBuffer(context, %s, 4, NULL, NULL);
            clSetKernelArg(k, 0, sizeof out, &out); clSetKernelArg(k, 1, sizeof in, &in);
            clEnqueueTask(queue, k, 0, NULL, NULL);"""
        self.expect("access-flags", (None, body % "CL_MEM_WRITE_ONLY"), ("unsafe", body % "CL_MEM_READ_WRITE"))

    def test_a_size_is_safe_to_change_only_where_no_kernel_could_take_it(self):
        self.expect("arg-size",
                    ("safe", BUFFER + 'clSetKernelArg(kernel_of("fill"), 0, 8192, &b);'),
                    ("safe", 'clSetKernelArg(kernel_of("put"), 0, sizeof(double), &n);'),
                    ("unsafe", 'size_t m = n; clSetKernelArg(kernel_of("put_long"), 0, sizeof(int), &m);'),
                    (None, "extern cl_kernel unknown; size_t m = n; clSetKernelArg(unknown, 0, sizeof(int), &m);"),
                    ("unsafe", BUFFER + "extern cl_kernel unknown; clSetKernelArg(unknown, 0, 256, &b);"),
                    ("unsafe", BUFFER + 'set(kernel_of("fill"), 8192, &b);',
                     "static void set(cl_kernel k, size_t size, void *value) { clSetKernelArg(k, 0, size, value); }"))

    def test_an_address_is_taken_where_it_is_missing(self):
        self.expect("arg-address", ("safe", BUFFER + 'clSetKernelArg(kernel_of("fill"), 0, sizeof b, b);'),
                    ("unsafe", BUFFER + 'set(kernel_of("fill"), b);',
                     "static void set(cl_kernel k, cl_mem m) { clSetKernelArg(k, 0, sizeof m, m); }"))
        after = (self.folder / "main.c").read_text()[self.fixes[0]["edits"][0]["offset"]:]
        self.assertTrue(after.startswith("m); }"), "it is the helper that lacks it")

    def test_shared_virtual_memory(self):
        body = 'void *p = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);\n%s\ncl_kernel k = kernel_of("%s"); clSetKernelArg(k, 0, sizeof p, &p);'
        self.expect("svm-protocol", ("safe", body % ("", "fill")), (SILENT, body % ("", "put_long")),
                    (None, body % ("#ifdef OLD\np = clCreateBuffer(context, 0, 64, NULL, NULL);\n#endif", "fill")))

    def test_a_list_is_not_ended_before_the_entries_of_another_configuration(self):
        body = "cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, 2\n%s};\nqueue = clCreateCommandQueueWithProperties(context, device, list, NULL);"
        self.expect("property-list", ("safe", body % ""), (None, body % "#ifdef BIG\n, CL_QUEUE_SIZE, 64, 0\n#endif\n"))

    def test_a_macro_for_the_flags_is_kept(self):
        self.assertEqual(self.offer("profiling", """cl_event e; cl_ulong t;
            cl_command_queue q = clCreateCommandQueue(context, device, FLAGS, NULL);
            clEnqueueMarker(q, &e); clFinish(q); clGetEventProfilingInfo(e, CL_PROFILING_COMMAND_END, sizeof t, &t, NULL);""",
                                    "#define FLAGS 0"), "safe")
        self.assertEqual(self.fixes[0]["edits"][0]["text"], " | CL_QUEUE_PROFILING_ENABLE")

    def test_a_variable_keeps_a_type_that_other_code_counts_on(self):
        query = "size_t value = 0; clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, sizeof value, &value, NULL);"
        self.expect("info-type", ("unsafe", query), (None, query + 'scanf("%zu", &value);'),
                    (None, query + "clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof value, &value, NULL);"))

    def test_an_array_stays_where_a_sizeof_would_change(self):
        self.expect("large-stack-object", ("unsafe", "float big[300000]; n = sizeof big;"),
                    (None, "float big[300000];\n#ifdef DUMP\nn = sizeof big;\n#endif"),
                    (None, "#ifndef SMALL\nfloat big[300000];\n#endif"))

    def test_no_fix_reads_past_the_hosts_memory(self):
        self.expect("create-flags", ("unsafe", "int data[4] = {0}; clCreateBuffer(context, 0, 16, data, NULL);"),
                    (None, "int data[4] = {0}; clCreateBuffer(context, 0, 4096, data, NULL);"))


if __name__ == "__main__":
    unittest.main()
