"""Small programs with known findings, and a test case that runs cllint on them."""

import json

import support
from support import CLLINT, run

# Statements that earn one finding each. The errors have safe fixes, and the warning an unsafe one.
ERROR = "status |= clSetKernelArg(kernel, 0, sizeof(&n), &n);"
SECOND_ERROR = "status |= clSetKernelArg(kernel, 1, sizeof(&n), &n);"
WARNING = "char block[600000]; fill(block);"
ADVICE = "clEnqueueTask(queue, other, 0, NULL, NULL);"
# A function gets the advice above once, and this as often as it has it.
SECOND_ADVICE = "{ char name[64]; clGetPlatformInfo(NULL, CL_PLATFORM_NAME, sizeof name, name, NULL); }"

FIRST_LINE = 6  # of the statements
HEAD = """#include <CL/cl.h>
static cl_kernel make(cl_context context); void fill(char *block); _Noreturn void fail(void); cl_int outcome;
cl_kernel run(cl_context context, cl_command_queue queue, cl_kernel other, int n)
{
    cl_kernel kernel = make(context); cl_int status = 0;
"""
TAIL = """    outcome = status;
    return kernel;
}

static cl_kernel make(cl_context context)
{
    const char *source = "kernel void pair(int a, int b) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (!program || clBuildProgram(program, 0, NULL, NULL, NULL, NULL))
        fail();
    cl_kernel kernel = clCreateKernel(program, "pair", NULL);
    if (!kernel)
        fail();
    clReleaseProgram(program);
    return kernel;
}
"""
INCLUDER = '#include "{}"\nint main(void) {{ return !run(0, 0, 0, 1); }}\n'


def program(*statements):
    """A source file with these statements, a line each."""
    return HEAD + "".join(f"    {statement}\n" for statement in statements) + TAIL


def mended(text):
    return text.replace("sizeof(&n)", "sizeof(n)")


class TestCase(support.TestCase):
    def cllint(self, *arguments, status=None, **options):
        result = run(CLLINT, *arguments, **{"cwd": self.folder, **options})
        if status is not None:
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def report(self, *arguments, **options):
        return support.lint(*arguments, **{"cwd": self.folder, **options})

    def rules(self, *arguments, **options):
        return [d["rule"] for d in self.report(*arguments, **options)["diagnostics"]]

    def refuses(self, message, *arguments):
        result = self.cllint(*arguments, status=2)
        self.assertIn(message, result.stderr)
        self.assertEqual(result.stdout, "")

    def configure(self, settings, folder="."):
        self.write(f"{folder}/.cllint.json", json.dumps(settings, indent=2))
