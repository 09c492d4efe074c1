"""The last line counts each argument and launch once, where the user's code spells it."""

import unittest

import support

KERNELS = """kernel void scale(global float *data, float factor) { data[get_global_id(0)] *= factor; }
kernel void shift(global float *data, int offset) { data[get_global_id(0)] += offset; }
"""
HEAD = """#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdarg.h>
cl_kernel elsewhere(void);
#define KERNEL(name) clCreateKernel(p, name, NULL)
#define ENTRY(name) void name(cl_program p, cl_command_queue q, cl_mem data, float f, int n)
"""
LAUNCH = """static void launch(cl_command_queue q, cl_kernel k, size_t n)
{ clEnqueueNDRangeKernel(q, k, 1, NULL, &n, NULL, 0, NULL, NULL); }
"""


class Counts(support.TestCase):
    def counts(self, code, name="a.c"):
        """Checked and all arguments, then checked and all launches."""
        self.write("k.cl", KERNELS)
        self.write(name, HEAD + code)
        self.coverage = support.lint(".", cwd=self.folder)["coverage"]
        return [self.coverage[key] for key in ("arguments_checked", "arguments", "launches_checked", "launches")]

    def gaps(self, kind):
        return [gap["line"] - HEAD.count("\n") for gap in self.coverage["gaps"] if gap["kind"] == kind]

    def test_each_caller_of_a_helper(self):
        self.assertEqual(self.counts(LAUNCH + """
            static void set(cl_kernel k, int i, size_t size, const void *v) { clSetKernelArg(k, i, size, v); }
            static void set_int(cl_kernel k, int i, int v) { set(k, i, sizeof v, &v); }
            ENTRY(known) { cl_kernel k = KERNEL("shift"); set(k, 0, sizeof data, &data); set_int(k, 1, n); launch(q, k, 4); }
            ENTRY(unknown) { set_int(elsewhere(), 1, 1); set_int(elsewhere(), 1, 2);
                launch(q, elsewhere(), 4); }"""), [2, 4, 1, 2])
        self.assertEqual(self.gaps("arg-unmatched"), [7, 7])
        self.assertEqual(self.gaps("launch-unchecked"), [8])

    def test_a_function_that_spells_its_own_arguments_counts_once(self):
        self.assertEqual(self.counts("""
            static void bind(cl_kernel k, cl_mem data, float f) {
                int i = 0; clSetKernelArg(k, i++, sizeof data, &data); clSetKernelArg(k, i++, sizeof f, &f); }
            ENTRY(run) { cl_kernel k = KERNEL("scale"); bind(k, data, 1); bind(k, data, 2); bind(k, data, 3); }"""),
                         [2, 2, 0, 0])

    def test_a_variadic_helper_counts_each_value(self):
        self.assertEqual(self.counts("""
            static void set(cl_kernel k, int count, ...) {
                va_list list; va_start(list, count);
                for (int i = 0; i < count; i++) {
                    size_t size = va_arg(list, size_t);
                    clSetKernelArg(k, i, size, va_arg(list, void *)); }
                va_end(list); }
            ENTRY(run) { set(KERNEL("scale"), 2, sizeof data, &data, sizeof f, &f);
                set(elsewhere(), 3, sizeof data, &data, sizeof f, &f, sizeof n, &n); }"""), [2, 5, 0, 0])

    def test_a_template_helper_counts_each_value(self):
        self.assertEqual(self.counts("""
            inline void set(cl_kernel, int) {}
            template <class T, class... Rest> void set(cl_kernel k, int i, const T &v, const Rest &...rest)
            { clSetKernelArg(k, i, sizeof v, &v); set(k, i + 1, rest...); }
            template <class A, class B> void both(cl_kernel k, A a, B b)
            { clSetKernelArg(k, 0, sizeof a, &a); clSetKernelArg(k, 1, sizeof b, &b); }
            template <class A> void unused(cl_kernel k, A a) { clSetKernelArg(k, 0, sizeof a, &a); }
            ENTRY(run) { set(KERNEL("scale"), 0, data, f); both(KERNEL("shift"), data, n); both(KERNEL("scale"), data, f);
                set(elsewhere(), 0, data, f, n); }""", "a.cpp"), [6, 9, 0, 0])

    def test_a_class_that_wraps_a_kernel(self):
        self.assertEqual(self.counts("""
            struct Launcher {
                cl_kernel kernel; int next;
                void buffers(const cl_mem *list, int count) {
                    for (int i = 0; i < count; i++) clSetKernelArg(kernel, next++, sizeof(cl_mem), &list[i]); }
                void number(int v) { clSetKernelArg(kernel, next++, sizeof v, &v); }
                void go(cl_command_queue q, size_t n) { clEnqueueNDRangeKernel(q, kernel, 1, 0, &n, 0, 0, 0, 0); } };
            ENTRY(known) { Launcher l{KERNEL("shift"), 0}; cl_mem all[] = {data}; l.buffers(all, 1); l.number(n); l.go(q, 4); }
            ENTRY(unknown) { Launcher l{elsewhere(), 0}; cl_mem all[] = {data, data}; l.buffers(all, 2); l.go(q, 4); }""",
                                     "a.cpp"), [2, 4, 1, 2])

    def test_a_macro_counts_each_value(self):
        self.assertEqual(self.counts("""
            #define SET(k, a, b) do { clSetKernelArg(k, 0, sizeof a, &a); clSetKernelArg(k, 1, sizeof b, &b); } while (0)
            ENTRY(run) { cl_kernel k = KERNEL("scale"); SET(k, data, f); SET(k, data, f); }"""), [4, 4, 0, 0])

    def test_code_that_is_not_read_or_reached_is_in_the_total(self):
        self.assertEqual(self.counts("""ENTRY(run) { cl_kernel k = KERNEL("scale"); int never = 0;
            if (never) clSetKernelArg(k, 0, sizeof data, &data);
            #if 0
            clSetKernelArg(k, 1, sizeof f, &f); clEnqueueTask(q, k, 0, NULL, NULL);
            #endif
            }"""), [0, 2, 0, 1])

    def test_calls_of_a_helper_behind_a_switch(self):
        self.assertEqual(self.counts("""
            static void set_int(cl_kernel k, int i, int v) { clSetKernelArg(k, i, sizeof v, &v); }
            ENTRY(run) { cl_kernel k = KERNEL("shift"); set_int(k, 1, n);
            #ifdef TWICE
            set_int(k, 1, 2 * n);
            #endif
            #if 0
            set_int(k, 1, 0); set_int(k, 1, 1);
            #endif
            }"""), [2, 4, 0, 0])

    def test_a_setter_under_layers_of_headers(self):
        self.write("gpu.hpp", HEAD + "inline void put(cl_kernel k, int i, int v) { clSetKernelArg(k, i, sizeof v, &v); }")
        self.write("job.hpp", '#include "gpu.hpp"\ntemplate <class P> void work(P p) { put(KERNEL("shift"), 1, 2); }')
        self.write("app/main.cpp", '#include "../job.hpp"\nvoid start() { work(nullptr); }')
        self.assertEqual(self.counts(""), [1, 1, 0, 0])

    def test_verbose_pairs_each_value_with_its_parameter(self):
        self.counts('ENTRY(run) { clSetKernelArg(KERNEL("scale"), 1, sizeof f, &f); }')
        [site] = support.lint("--verbose", ".", cwd=self.folder)["coverage"]["sites"]
        self.assertEqual([site[key] for key in ("kind", "checked", "kernel", "parameter", "type")],
                         ["argument", True, "scale", "factor", "float"])
        self.assertEqual((site["value"]["column"], site["declared"]["file"]), (59, "k.cl"))

    def test_a_pointer_is_known_through_a_typedef_of_unknown_elements(self):
        self.write("real.cl", "#if WIDE\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
                              "typedef global real *Reals;\nkernel void fill(Reals all, real value) { all[0] = value; }")
        self.assertEqual(self.counts("""ENTRY(run) { cl_kernel k = KERNEL("fill");
            clSetKernelArg(k, 0, sizeof data, &data); clSetKernelArg(k, 1, sizeof f, &f); }"""), [1, 2, 0, 0])

    def test_a_caller_of_a_helper_that_no_path_enters_gets_a_run(self):
        self.assertEqual(self.counts("""
            static void set_int(cl_kernel k, int i, int v) { clSetKernelArg(k, i, sizeof v, &v); }
            static cl_kernel shift;
            static void later(int n) { set_int(shift, 1, n); }
            ENTRY(run) { int is_late = 0; shift = KERNEL("shift"); set_int(shift, 1, 0); if (is_late) later(n); }"""),
                         [2, 2, 0, 0])

    def test_code_that_asks_for_a_missing_header_is_read(self):
        self.assertEqual(self.counts("""#ifdef __HOST_SDK_H__
            ENTRY(run) { clSetKernelArg(KERNEL("shift"), 1, sizeof n, &n); }
            #endif
            #ifdef __SOME_COMPILER__
            ENTRY(other) { clSetKernelArg(KERNEL("shift"), 1, sizeof n, &n); }
            #endif"""), [1, 2, 0, 0])

    def test_a_known_kernel_is_not_enough(self):
        self.assertEqual(self.counts(LAUNCH + """ENTRY(run) { cl_kernel k = KERNEL("scale");
            clSetKernelArg(k, n, sizeof data, &data); launch(q, k, 4); }"""), [0, 1, 0, 1])


if __name__ == "__main__":
    unittest.main()
