"""The parts of a project are evaluated apart, and each only when something that it rests on has changed."""

import json
import random
import unittest

import probes

SHARED_HEADER = probes.HEAD + """#include <stdio.h>
struct gpu { cl_context context; cl_kernel kept; };
extern size_t width;
cl_kernel load(cl_context context, const char *path, const char *name);
size_t size_of_count(void);
void set_count(cl_kernel kernel, size_t size);
void set_spare(cl_context context, int index);
struct run { cl_kernel kernel; };
void prepare(struct run *run, cl_context context, const char *path, const char *name);
struct line { cl_context context; cl_command_queue queue; };
static inline void set_first(cl_kernel kernel) { int value = 0; clSetKernelArg(kernel, %s, sizeof value, &value); }
"""

SHARED_SOURCE = """#include "../shared.h"
size_t width = %s;
cl_kernel load(cl_context context, const char *path, const char *name) {
    static char text[4096];
    const char *source = text;
    fread(text, 1, sizeof text - 1, fopen(path, "r"));
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    return clCreateKernel(program, name, NULL);
}
void prepare(struct run *run, cl_context context, const char *path, const char *name) {
    run->kernel = load(context, path, name);
}
void set_count(cl_kernel kernel, size_t size) { long count = 0; clSetKernelArg(kernel, 1, size, &count); }
void set_spare(cl_context context, int index) {
    if (index == 7)
        clSetKernelArg(load(context, "spare.cl", "spare"), 7, sizeof index, &index);
}
"""

PROGRAM = """#include "../shared.h"
int main(void) {
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_kernel kernel = load(context, "own.cl", "own");
    long count = 0;
    set_first(kernel);
    %s
}
"""

BY_NAME = probes.HEAD + """void by_name(cl_program program, int value) {
    clSetKernelArg(clCreateKernel(program, "named", NULL), 1, sizeof value, &value);
}"""

PLUG_IN = """#include "../shared.h"
static struct run run;
void %s(struct line *line, int value) {
    if (!run.kernel)
        prepare(&run, line->context, "%s.cl", "%s");
    clSetKernelArg(run.kernel, %d, sizeof value, &value);
}"""

# Each file, with the contents that it may have. None takes it away.
VERSIONS = {
    "shared.h": [SHARED_HEADER % index for index in (0, 5)],
    "lib/shared.c": [SHARED_SOURCE % width for width in (4, 2)],
    "lib/spare.cl": ["kernel void spare(int a) {}", None],
    "one/main.c": [PROGRAM % call for call in ("set_count(kernel, size_of_count());", "set_count(kernel, 8);",
                                               "set_spare(context, 7);")],
    "one/own.cl": [f"kernel void own(int a, {type} b) {{}}" for type in ("int", "long")],
    "one/size.c": [*(f'#include "../shared.h"\ncl_mem one; size_t size_of_count(void) {{ return {size}; }}'
                     for size in (4, 8)), None],
    "one/rival.c": [None, '#include "../shared.h"\ncl_mem rival; size_t size_of_count(void) { return 2; }'],
    "two/main.c": [PROGRAM % call for call in ("clSetKernelArg(kernel, 1, width, &count);",
                                               "clSetKernelArg(kernel, 1, width, &count); set_spare(context, 1);")],
    "two/own.cl": ["kernel void own(int a, int b) {}"],
    "plug/widen.c": [f'#include "../shared.h"\nvoid widen(cl_mem m) {{ {body} }}' for body in ("", "width = 4;")],
    "plug/make.c": [f'#include "../shared.h"\n'
                    f'void make(struct gpu *gpu) {{ gpu->kept = load(gpu->context, "kept.cl", "{name}"); }}'
                    for name in ("short_one", "long_one")],
    "plug/use.c": ['#include "../shared.h"\n'
                   'void use(struct gpu *gpu, int value) { clSetKernelArg(gpu->kept, 1, sizeof value, &value); }'],
    "plug/kept.cl": ["kernel void short_one(int a) {}\nkernel void long_one(int a, int b) {}"],
    **{f"ops/{name}.c": [PLUG_IN % (name, name, name, index) for index in (0, 1)] for name in ("blur", "edge")},
    **{f"ops/{name}.cl": [f"kernel void {name}(int a) {{}}"] for name in ("blur", "edge")},
    "ops/line.c": ['#include "../shared.h"\nvoid open_line(struct line *line, cl_device_id device) {\n'
                   'line->queue = clCreateCommandQueue(line->context, device, 0, NULL); }'],
    "name/by_name.c": [BY_NAME],
    "name/file.cl": ["kernel void other(int a) {}", "kernel void named(int a) {}"],
    "name/string.c": [f'const char *source = "kernel void {head} {{}}";'
                      for head in ("other(int a)", "named(int a, long b)", "named(int a, int b)")],
}


class Parts(probes.TestCase):
    def setUp(self):
        super().setUp()
        for name in VERSIONS:
            self.choose(name, 0)

    def choose(self, name, version):
        if VERSIONS[name][version] is None:
            (self.folder / name).unlink(missing_ok=True)
        else:
            self.write(name, VERSIONS[name][version])

    def findings(self, file):
        report = self.lint("--select", "arg-index,arg-size", ".")
        return [found["rule"] for found in report["diagnostics"] if found["file"] == file]

    def kernels_consulted(self):
        return sorted(name for name in self.work(".") if name.endswith(".cl"))

    def test_only_the_program_that_changed_is_evaluated(self):
        self.assertLessEqual({"one/own.cl", "two/own.cl", "plug/kept.cl"}, set(self.kernels_consulted()))
        self.assertEqual(self.kernels_consulted(), [])
        self.write("two/own.cl", "kernel void own(int a, char b) {}")
        self.assertEqual(self.kernels_consulted(), ["two/own.cl"])
        self.assertEqual(self.findings("two/main.c"), ["arg-size"])
        self.choose("one/size.c", 1)
        consulted = self.kernels_consulted()
        self.assertIn("one/own.cl", consulted)
        self.assertNotIn("two/own.cl", consulted)

    def test_a_kernel_that_is_found_by_its_name_alone_is_watched(self):
        self.assertEqual(self.findings("name/by_name.c"), [])
        self.choose("name/file.cl", 1)
        self.assertEqual(self.findings("name/by_name.c"), ["arg-index"])
        self.choose("name/file.cl", 0)
        self.choose("name/string.c", 1)
        self.assertEqual(self.findings("name/by_name.c"), ["arg-size"])

    def test_files_that_share_only_a_struct_share_its_kernels(self):
        self.assertEqual(self.findings("plug/use.c"), ["arg-index"])
        self.choose("plug/make.c", 1)
        self.assertEqual(self.findings("plug/use.c"), [])

    def test_plug_ins_that_fill_their_own_structs_are_evaluated_apart(self):
        self.assertIn("ops/edge.cl", self.kernels_consulted())
        self.choose("ops/blur.c", 1)
        consulted = self.kernels_consulted()
        self.assertIn("ops/blur.cl", consulted)
        self.assertNotIn("ops/edge.cl", consulted)
        self.assertEqual([self.findings("ops/blur.c"), self.findings("ops/edge.c")], [["arg-index"], []])

    def test_a_file_that_has_a_helper_fill_a_struct_for_others_stays_with_them(self):
        self.write("ops/use.c", '#include "../shared.h"\n'
                   'void use_run(struct run *run, int value) { clSetKernelArg(run->kernel, 1, 4, &value); }')
        self.write("ops/make.c", '#include "../shared.h"\nvoid init_run(struct run *run, cl_context context) {\n'
                   'prepare(run, context, "edge.cl", "edge"); clSetKernelArg(run->kernel, 0, 4, &(int){0}); }')
        self.assertEqual(self.findings("ops/use.c"), ["arg-index"])

    def test_a_diff_leaves_the_cached_findings_in_place(self):
        self.write("one/main.c", PROGRAM % "int n = 0; clSetKernelArg(kernel, 1, sizeof(&n), &n);")
        self.assertIn("+++", self.cllint("--diff", ".").stdout)
        self.assertEqual(self.kernels_consulted(), [])

    def test_after_any_edits_the_cache_changes_nothing(self):
        chance = random.Random(9)
        changeable = [name for name, versions in VERSIONS.items() if len(versions) > 1]
        chosen = dict.fromkeys(changeable, 0)
        outputs = set()
        for _ in range(4):
            for name in chance.sample(changeable, len(changeable)):
                chosen[name] = (chosen[name] + chance.randrange(1, len(VERSIONS[name]))) % len(VERSIONS[name])
                self.choose(name, chosen[name])
                cached = self.cllint("--format", "json", "--jobs", str(chance.randint(1, 4)), ".").stdout
                fresh = self.cllint("--format", "json", "--no-cache", "--jobs", "1", ".").stdout
                self.assertEqual(json.loads(cached), json.loads(fresh), chosen)
                outputs.add(fresh)
        self.assertGreater(len(outputs), 20)


if __name__ == "__main__":
    unittest.main()
