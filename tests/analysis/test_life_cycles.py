"""Random libraries with no main: a right one is never blamed, and a slip in its ownership is found."""

import os
import random
import unittest

from support import TESTDATA, TestCase, lint, places

SEED = int(os.environ.get("SEED", 1))
SLIPS = {"left out": {"leak"}, "overwritten": {"leak"}, "dangling": {"use-after-release", "over-release"}}


def library(name, rng, slip):
    """One line of code: a record or a class that owns buffers, one of which its user can replace and drop."""
    is_class, is_lazy, has_helper = (rng.random() < 0.5 for _ in range(3))
    fields = [f"{name}_m{i}" for i in range(rng.randint(2, 4))]
    own = {field: field if is_class else f"self->{field}" for field in fields}
    changing, kept = rng.sample(list(own.values()), 2)
    make = "clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, 64, NULL, NULL)"

    def drop(field):
        return f"drop(&{field});" if has_helper else f"if ({field}) clReleaseMemObject({field}); {field} = NULL;"

    start = "".join(f"{field} = {'NULL' if is_lazy and field == changing else make};" for field in own.values())
    end = "".join(drop(field) for field in own.values() if (slip, field) != ("left out", kept))
    methods = {
        "update": ("" if slip == "overwritten" else drop(changing)) + f"{changing} = {make};",
        "trim": f"if ({changing}) clReleaseMemObject({changing});" if slip == "dangling" else drop(changing),
        "run": f"if (!{changing}) {changing} = {make};"
               f"check(clEnqueueCopyBuffer(gpu->queue, {kept}, {changing}, 0, 0, 4, 0, NULL, NULL));",
    }
    if slip == "overwritten":
        del methods["trim"]  # or its user may be meant to call that first
    declared = f"cl_mem {', '.join(fields)};"
    if is_class:
        functions = [f"{name}::{name}(Gpu *gpu) {{ {start} }}", f"{name}::~{name}() {{ {end} }}",
                     *(f"void {name}::{verb}(Gpu *gpu) {{ {body} }}" for verb, body in methods.items())]
        head = (f"class {name} {{ {declared} public: {name}(Gpu *gpu); ~{name}();" +
                "".join(f"void {verb}(Gpu *gpu);" for verb in methods) + "};")
    else:
        functions = [f"{name} *{name}_new(Gpu *gpu) {{ {name} *self = ({name} *)malloc(sizeof *self); {start} return self; }}",
                     f"void {name}_free({name} *self) {{ {end} free(self); }}",
                     *(f"void {name}_{verb}({name} *self, Gpu *gpu) {{ {body} }}" for verb, body in methods.items())]
        head = f"struct {name} {{ {declared} }};"
    rng.shuffle(functions)
    return head + " ".join(functions) + "\n"


HEAD = """#include "harness.h"
static void drop(cl_mem *buffer) { if (*buffer) clReleaseMemObject(*buffer); *buffer = NULL; }
"""


class LifeCycles(TestCase):
    def blamed(self, slip):
        """The libraries, and the rules that each earns."""
        rng = random.Random(SEED)
        libraries = [library(f"lib{i}", rng, slip) for i in range(16)]
        source = self.write("library.cpp", HEAD + "".join(libraries))
        rules = [set() for _ in libraries]
        for finding in lint("--select", "lifetime", "-I", TESTDATA / "include", source)["diagnostics"]:
            named = [*places(finding), *((note.get("file"), note.get("line")) for note in finding["notes"])]
            for file, line in named:
                if file and file.endswith("library.cpp") and line > HEAD.count("\n"):
                    rules[line - HEAD.count("\n") - 1].add(finding["rule"])
        return zip(libraries, rules)

    def test_right_libraries_are_silent(self):
        for code, rules in self.blamed(None):
            self.assertEqual(rules, set(), code)

    def test_each_slip_is_found(self):
        for slip, expected in SLIPS.items():
            for code, rules in self.blamed(slip):
                self.assertTrue(rules and rules <= expected, f"{slip}: {rules} in {code}")


if __name__ == "__main__":
    unittest.main()
