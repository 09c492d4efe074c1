"""Inlay hints, hover, definitions, references and completion."""

import unittest

from editing import KERNEL, TestCase

WRAPPED = r'''#include <CL/cl.h>
static const char *source = "kernel void fill(global int *cells,\n"
                            "                 int width) { cells[get_global_id(0)] = width; }\n"
                            "kernel void clear(local int *tile) {}";
static void set(cl_kernel k, int i, size_t size, const void *value) { clSetKernelArg(k, i, size, value); }
static void set_int(cl_kernel k, int i, int value) { set(k, i, sizeof value, &value); }
static cl_mem make(cl_context c, size_t n) { return clCreateBuffer(c, CL_MEM_READ_WRITE, n * sizeof(int), 0, 0); }
static void start(cl_command_queue q, cl_kernel k, size_t n)
{
    size_t group = 16;
    clEnqueueNDRangeKernel(q, k, 1, 0, &n, &group, 0, 0, 0);
}
void run(cl_context context, cl_command_queue queue, cl_kernel foreign, int w)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, 0, 0);
    clBuildProgram(program, 0, 0, "", 0, 0);
    cl_kernel kernel = clCreateKernel(program, "fill", 0);
    cl_mem grid = make(context, 64);
    set(kernel, 0, sizeof grid, &grid);
    set_int(kernel, 1, w);
    start(queue, kernel, 64);
    clSetKernelArg(foreign, 0, sizeof w, &w);
}
'''

BINDINGS = r'''#include <CL/opencl.hpp>
template <class... Values> void set_all(cl::Kernel &k, const Values &...values)
{
    int i = 0;
    (k.setArg(i++, values), ...);
}
void run(cl::Context context, cl::CommandQueue queue, int n)
{
    cl::Program program(context, R"(kernel void axpy(global float *y, float a, int n) {})", true);
    cl::Buffer data(context, CL_MEM_READ_WRITE, 4 * n);
    cl::KernelFunctor<cl::Buffer, float, int> axpy(program, "axpy");
    axpy(cl::EnqueueArgs(queue, cl::NDRange(n, 2)), data, 2.0f, n);
    cl::Kernel kernel(program, "axpy");
    set_all(kernel, data, 3.0f, n);
}
'''


class Navigation(TestCase):
    def definition(self, path, marked):
        return self.quotes(self.client.request("textDocument/definition", self.at(path, marked)))

    def references(self, path, marked, with_declaration=False):
        return self.quotes(self.client.request("textDocument/references", {
            **self.at(path, marked), "context": {"includeDeclaration": with_declaration}}))

    def completions(self, path, marked):
        items = self.client.request("textDocument/completion", self.at(path, marked))
        return [(item["textEdit"]["newText"], self.quote(path, item["textEdit"]["range"])) for item in items]

    def assert_hover(self, path, marked, *pieces):
        text = self.hover(path, marked)
        for piece in pieces:
            self.assertIn(piece, text)

    def test_hints_follow_the_kernel(self):
        client = self.start(self.host, self.kernel, capabilities={"workspace": {"inlayHint": {"refreshSupport": True}}})
        self.assertEqual(self.hints(self.host), [("0: const __global float *in", "&in"), ("1: __global float *out", "&out"),
                                                 ("2: float gain", "&gain"), ("3: int count", "&count")])
        client.replace(self.kernel, "float gain,", "float offset, float gain,")
        self.assertEqual(self.hints(self.host)[2:], [("2: float offset", "&gain"), ("3: float gain", "&count")])
        self.assertIn("workspace/inlayHint/refresh", [message.get("method") for message in client.heard])
        line = {"start": self.at(self.host, "|check(clSetKernelArg(kernel, 1")["position"],
                "end": self.at(self.host, "&out));|")["position"]}
        self.assertEqual(len(client.request("textDocument/inlayHint", {"textDocument": {"uri": self.host.as_uri()}, "range": line})), 1)

    def test_hover(self):
        self.start(self.host)
        self.assert_hover(self.host, "kernel, |3, sizeof", "argument 3 of 'brighten': `int count`", "__kernel void brighten(")
        self.assert_hover(self.host, "&|out", "`__global float *out`", "buffer 'out': 1,228,800 bytes, CL_MEM_WRITE_ONLY",
                          "[brighten.c:59](file://")
        self.assert_hover(self.host, "cl_mem |in =", "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR")
        self.assert_hover(self.host, '"bri|ghten")', "[brighten.cl:2]", "float gain,")
        self.assert_hover(self.host, "clReleaseKernel(|kernel", "kernel 'brighten'", "[brighten.c:33]", "[brighten.c:50]", "float gain,")
        self.assert_hover(self.host, "clEnqueueND|Range", "global size: 307,200", "local size: chosen by the driver")
        self.assertIsNone(self.hover(self.host, "pixels[i] = |0.25f"))

    def test_hover_on_an_image_and_on_a_size_that_is_not_known(self):
        host = self.write("sizes.c", """#include <CL/cl.h>
size_t measure(int);
void f(cl_context c, const cl_image_format *format) {
    cl_mem picture = clCreateImage2D(c, CL_MEM_READ_ONLY, format, 640, 480, 0, 0, 0);
    cl_mem table = clCreateBuffer(c, 0, measure(1), 0, 0);
    clReleaseMemObject(picture);
    clReleaseMemObject(table);
}""")
        self.start(host)
        self.assert_hover(host, "(|picture)", "image 'picture': 640 x 480 pixels, CL_MEM_READ_ONLY")
        self.assert_hover(host, "(|table)", "buffer 'table': measure(1) bytes")

    def test_definitions_and_references(self):
        self.start(self.host)
        self.assertEqual(self.definition(self.host, '"bri|ghten")'), [("brighten.cl", "brighten")])
        self.assertEqual(self.definition(self.host, "clEnqueueND|Range"), [("brighten.cl", "brighten")])
        self.assertEqual(self.definition(self.host, "&|gain"), [("brighten.cl", "gain")])
        self.assertEqual(self.definition(self.host, "|malloc"), [])
        self.assertEqual(self.references(self.kernel, "float ga|in"), [("brighten.c", "&gain")])
        self.assertEqual(self.references(self.host, "&|gain", True), [("brighten.cl", "gain"), ("brighten.c", "&gain")])
        self.assertEqual([text[:22] for _, text in self.references(self.kernel, "void |brighten")],
                         ['"brighten"', "clEnqueueNDRangeKernel"])
        self.assertEqual(self.references(self.kernel, "get_|global_id"), [])

    def test_through_wrappers_and_into_a_host_string(self):
        host = self.write("wrapped.c", WRAPPED)
        self.start(host)
        self.assertEqual(self.hints(host), [("0: __global int *cells", "&grid"), ("1: int width", "w")])
        self.assertEqual(self.definition(host, "1, |w)"), [("wrapped.c", "width")])
        self.assertEqual(self.definition(host, '"fi|ll", 0'), [("wrapped.c", "fill")])
        self.assertEqual(self.references(host, "int |width"), [("wrapped.c", "w")])
        self.assert_hover(host, "&|grid", "256 bytes", "[wrapped.c:7]", "[wrapped.c:18]")
        self.assert_hover(host, "|start(queue", "launch of 'fill'", "global size: 64", "local size: 16")
        self.assert_hover(host, "sizeof w, &|w", "not checked: ")

    def test_the_cxx_bindings(self):
        host = self.write("axpy.cpp", BINDINGS)
        client = self.start(host)
        self.assertEqual(self.hints(host), [hint for a in ("2.0f", "3.0f") for hint in
                                            [("0: __global float *y", "data"), ("1: float a", a), ("2: int n", "n")]])
        self.assertEqual(self.definition(host, "data, |2.0f"), [("axpy.cpp", "a")])
        self.assert_hover(host, "|data, 2.0f", r"4 \* n bytes")
        self.assert_hover(host, "|axpy(cl::Enq", "global size: n x 2")
        client.replace(host, "    set_all(k", '    cl::Kernel other(program, "\n    set_all(k')
        self.assertEqual(self.completions(host, 'other(program, "|'), [("axpy", "")])

    def test_completion_offers_the_kernels_of_the_program(self):
        host = self.write("wrapped.c", WRAPPED)
        client = self.start(host, self.host)
        self.assertEqual(self.completions(host, '"fi|ll", 0'), [("fill", "fill"), ("clear", "fill")])
        client.replace(host, '"fill", 0);', '"cl')
        self.assertEqual(self.completions(host, 'program, "cl|'), [("fill", "cl"), ("clear", "cl")])
        client.replace(host, 'program, "cl', "program, ")
        self.assertEqual(self.completions(host, "Kernel(program, |"), [('"fill"', ""), ('"clear"', "")])
        self.assertEqual(self.completions(host, '0, 0, "|"'), [])
        client.replace(self.host, '"brighten")', '"")')
        self.assertEqual(self.completions(self.host, '"brighten.cl", "|"'), [("brighten", "")])

    def test_completion_falls_back_on_the_kernels_of_the_project(self):
        host = self.write("library.c", '#include <CL/cl.h>\nvoid f(cl_program p) {\n    clCreateKernel(p, "\n}\n')
        client = self.start(host, self.kernel)
        client.replace(self.kernel, KERNEL, KERNEL + "kernel void darken(void) {}\n")
        self.assertEqual(self.completions(host, '(p, "|'), [("brighten", ""), ("darken", "")])


if __name__ == "__main__":
    unittest.main()
