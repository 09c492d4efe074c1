"""A null, zero, negative or unknown value for any parameter of any function is the program's mistake, and no crash."""

import json
import re
import subprocess
import unittest

from support import BUILD, CLLINT, ROOT, TestCase, lint, run

API = ROOT / "src" / "api"
ROLES = {name: (shape, handle) for name, shape, handle in
         re.findall(r"^ROLE\((\w+), (\w+), (\w+)", (API / "roles.def").read_text(), re.M)}
FUNCTIONS = {name: [role for role in re.findall(r"ROLE_(\w+)", rest) if role != "NONE"] for name, rest in
             re.findall(r"^FUNCTION\((\w+),([^)]*)\)", (API / "functions.def").read_text(), re.M)}
ODD = ["0", "-1", "0x7fffffffffffffff", "-0x7fffffffffffffff - 1", "unknown()", "unset", "zeros", "negatives"]
USUAL = {"HOST": "data", "STRING": '"k"', "STRINGS": "&source", "ARG_VALUE": "&h_MEM", "SCALAR": "1",
         "ARG_INDEX": "0", "ARG_SIZE": "sizeof h_MEM", "OPTIONS": '""', "SOURCE_LENGTHS": "0"}

HEAD = """#include <CL/opencl.h>
long unknown(void);
void keep(cl_context, cl_command_queue, cl_mem, cl_program, cl_kernel, cl_event);
static const char *source = "kernel void k(global int *a) { a[get_global_id(0)]++; }";
"""
BODY = """void try_{number}(cl_platform_id h_PLATFORM, cl_device_id h_DEVICE, cl_sampler h_SAMPLER) {{
    long unset, zeros[9] = {{0}}, negatives[9] = {{-1, -1, -1, -1, -1, -1, -1, -1, -1}};
    size_t ones[9] = {{1, 1, 1, 1, 1, 1, 1}}, out[9], data[64];
    cl_context h_CONTEXT = clCreateContext(0, 1, &h_DEVICE, 0, 0, 0);
    cl_command_queue h_QUEUE = clCreateCommandQueue(h_CONTEXT, h_DEVICE, 0, 0);
    cl_mem h_MEM = {memory};
    cl_program h_PROGRAM = clCreateProgramWithSource(h_CONTEXT, 1, &source, 0, 0);
    clBuildProgram(h_PROGRAM, 0, 0, "", 0, 0);
    cl_kernel h_KERNEL = clCreateKernel(h_PROGRAM, "k", 0);
    cl_event h_EVENT = clCreateUserEvent(h_CONTEXT, 0);
    clSetKernelArg(h_KERNEL, 0, sizeof h_MEM, &h_MEM);
    {call};
    clSetKernelArg(h_KERNEL, 0, sizeof h_MEM, &h_MEM);
    clEnqueueNDRangeKernel(h_QUEUE, h_KERNEL, 1, 0, ones, 0, 0, 0, 0);
    clEnqueueReadBuffer(h_QUEUE, h_MEM, 1, 0, 8, data, 0, 0, 0);
    keep(h_CONTEXT, h_QUEUE, h_MEM, h_PROGRAM, h_KERNEL, h_EVENT);
}}
"""
BUFFER = "clCreateBuffer(h_CONTEXT, 0, 64, 0, 0)"
IMAGE = "clCreateImage2D(h_CONTEXT, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, 4, 4, 0, 0, 0)"


def usual(role):
    shape, handle = ROLES[role]
    if shape in ("HANDLE", "HANDLES"):
        return f"{'&' * (shape == 'HANDLES')}h_{handle}"
    return USUAL.get(role) or USUAL.get(shape) or ("out" if shape.endswith("_OUT") else "ones")


def calls_of(name):
    """What a call makes takes the place of the usual object, so that the calls after it use that."""
    made = re.match(r"clCreate(Kernel$|Program|CommandQueue|Buffer|SubBuffer|Image)", name)
    target = {"Kernel": "KERNEL", "Program": "PROGRAM", "CommandQueue": "QUEUE"}.get(made[1], "MEM") if made else None
    for index in range(len(FUNCTIONS[name])):
        for odd in ODD:
            arguments = [odd if place == index else usual(role) for place, role in enumerate(FUNCTIONS[name])]
            yield f"{f'h_{target} = ' if target else ''}{name}({', '.join(arguments)})"


class OddValues(TestCase):
    def test_in_source(self):
        bodies = [(call, IMAGE if "Image" in name else BUFFER) for name in FUNCTIONS for call in calls_of(name)]
        for first in range(0, len(bodies), 200):
            self.write(f"{first}.c", HEAD + "".join(BODY.format(number=number, call=call, memory=memory)
                                                    for number, (call, memory) in enumerate(bodies[first:first + 200], first)))
        report = lint("--no-cache", "--ignore", "advice", "--ignore", "leak", self.folder)
        self.assertEqual(report["coverage"]["files_incomplete"], 0, report["coverage"]["gaps"][:3])
        self.assertGreater(report["coverage"]["arg_sites_matched"], len(bodies))
        self.assertIn("the kernel's name is NULL", [found["message"] for found in report["diagnostics"]])

    def test_in_a_trace(self):
        trace = self.folder / "odd.cltrace"
        with trace.open("wb") as stream:
            subprocess.run([BUILD / "tests" / "api" / "write-odd-trace"], stdout=stream, check=True)
        result = run(CLLINT, "--format", "json", "--trace", trace, cwd=self.folder)
        self.assertEqual(result.returncode, 1, result.stderr)
        report = json.loads(result.stdout)
        self.assertGreater(report["run"]["calls"], 12 * len(FUNCTIONS) * len(ODD))
        self.assertIn("the kernel's name is NULL", [found["message"] for found in report["diagnostics"]])


if __name__ == "__main__":
    unittest.main()
