"""Random programs, with a compiler as the judge of what the evaluator claims about them."""

import os
import random
import re
import unittest

from support import TESTDATA, TestCase, lint, places, run

SEED = int(os.environ.get("SEED", 1))
PLACES = ["a", "b", "c", "s.x", "s.y", "s.row[0]", "s.row[2]", "t[0]", "t[1]", "t[3]", "*p", "shared"]


class Arithmetic:
    """Writes functions that compute with loops, branches, pointers and helpers on inputs that are unknown."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.counters = []

    def place(self):
        if self.random.random() < 0.15:
            return self.random.choice(["t[{} % 4]", "s.row[{} % 3]"]).format(self.term())
        return self.random.choice(PLACES)

    def term(self):
        return self.random.choice([*PLACES[:4], *self.counters, "in", "1u", "2u", "7u", "16u"])

    def value(self):
        form = self.random.choice(["{0}", "{0}", "{0} + {1}", "{0} * 3u", "{0} / 2u", "{0} % 5u", "({0} & {1})",
                                   "({0} < {1} ? {1} : 4u)", "twice({0})", "pick({0}, {1})", "{2}"])
        return form.format(self.term(), self.term(), self.place())

    def condition(self):
        form = self.random.choice(["{0} < {1}", "{0} == {1}", "{0}", "{0} > 2u && {1} != 1u", "!{0} || {1} >= 3u"])
        return form.format(self.term(), self.term())

    def loop(self, depth):
        counter = f"i{depth}"
        bound = self.random.choice(["3u", "5u", "100u", "in"])
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"for (unsigned {counter} = 0; {counter} < {bound}; {counter}++) {body}"

    def statement(self, depth):
        kind = self.random.randrange(12 if depth else 6)
        if kind < 3:
            return f"{self.place()} = {self.value()};"
        if kind == 3:
            return self.random.choice([f"{self.place()} += {self.term()} % 9u;", f"bump(&{self.place()});", "s = reset(s);"])
        if kind == 4:
            return f"p = &{self.random.choice(PLACES[:-2])};"
        if kind == 5:
            return f"if ({self.condition()}) {self.random.choice(['break', 'continue'])};" if self.counters else "c++;"
        if kind < 9:
            return f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1)}"
        if kind == 9:
            return (f"switch ({self.term()}) {{ case 1: {self.block(0)} case 2: {self.block(0)} break; "
                    f"default: {self.block(0)} }}")
        return self.loop(depth)

    def block(self, depth):
        return "{ " + " ".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + " }"

    def function(self, name):
        shown = "\n".join(f"SHOW({place});" for place in PLACES)
        return (f"void {name}(unsigned in) {{ unsigned a = 1, b = 2, c = 0, t[4] = {{5, 6}}, *p = &a;\n"
                f"struct s s = {{3, 4}}; shared = 9;\n{self.block(3)} {self.block(2)}\nOPEN;\n{shown}\n}}\n")


PRELUDE = """
#ifdef RUN
#include <stdio.h>
#define OPEN
#define SHOW(x) printf("%d %u\\n", __LINE__, 5000 + (x) % 1000)
#else
#include "probe.h"
extern cl_context context;
#define OPEN cl_kernel k = make_kernel(context, TAKES_INT, NULL)
#define SHOW(x) clSetKernelArg(k, 5000 + (x) % 1000, 4, &in)
#endif
struct s { unsigned x, y, row[3]; };
static unsigned shared;
static unsigned twice(unsigned x) { return 2 * x; }
static unsigned pick(unsigned x, unsigned y) { if (x > 3) return y; shared = 1; return 8; }
static void bump(unsigned *x) { if (*x == 2) return; ++*x; }
static struct s reset(struct s s) { s.y = 0; return s; }
"""


class Lifetimes:
    """Writes functions that release what they make exactly once, under conditions that only agree by name."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0

    def scope(self, depth):
        self.count += 1
        name = f"m{self.count}"
        make = self.random.choice(["{0} = make(gpu);", "make_into(gpu, &{0});"]).format(name)
        drop = self.random.choice(["clReleaseMemObject({0});", "drop(&{0});"]).format(name)
        inner = " ".join(self.scope(depth - 1) for _ in range(self.random.randint(0, 2) if depth else 0))
        yes, again = self.random.choice([("n > 2", "n >= 3"), ("o->on", "o->on != 0"), ("n & 8", "n & 8"),
                                         ("o->on && n", "n && o->on"), ("n == 1", "!(n != 1)")])
        index = f"i{self.count}"
        return "{ " + self.random.choice([
            f"cl_mem {name}; {make} {inner} {drop}",
            f"cl_mem {name}; if ({yes}) {make} {inner} log_it(o); if ({again}) {drop}",
            f"cl_mem {name} = NULL; if (rand()) {make} {inner} if ({name}) {drop}",
            f"cl_mem {name}; {make} if ({yes}) {drop} {inner} if (!({again})) {drop}",
            f"cl_mem {name}; {make} clRetainMemObject({name}); clReleaseMemObject({name}); {inner} {drop}",
            f"for (int {index} = 0; {index} < n; {index}++) {{ if (rand()) continue; cl_mem {name}; {make} {inner} {drop} }}",
            f"cl_mem {name} = NULL; for (int {index} = 0; {index} < 99; {index}++) {{ if ({name}) {drop} {make} }} {inner} {drop}",
            f"cl_mem {name}; {make} if (rand()) goto out{name}; {inner} out{name}: {drop}",
        ]) + " }\n"

    def function(self, name):
        return f"void {name}(Gpu *gpu, int n, struct options *o) {{\n{self.scope(3)}}}\n"


LIFETIME_PRELUDE = """
#include "harness.h"
struct options { int on; };
void log_it(struct options *o);
static cl_mem make(Gpu *gpu) { return new_buffer(gpu, CL_MEM_READ_WRITE, NULL); }
static void make_into(Gpu *gpu, cl_mem *out) { *out = make(gpu); }
static void drop(cl_mem *buffer) { clReleaseMemObject(*buffer); *buffer = NULL; }
"""


class Soundness(TestCase):
    def test_a_number_that_is_called_constant_is_that_number_for_every_input(self):
        writer, names = Arithmetic(SEED), [f"f{i}" for i in range(150)]
        calls = "".join(f"{name}(in);" for name in names)
        source = self.write("numbers.c", PRELUDE + "".join(map(writer.function, names)) +
                            f"#ifdef RUN\nint main(void) {{ for (unsigned in = 0; in < 20; in++) {{ {calls} }} }}\n#endif\n")
        seen = {}
        for line in run(self.compile(source, "-DRUN")).stdout.splitlines():
            seen.setdefault(int(line.split()[0]), set()).add(int(line.split()[1]))

        findings = lint("--select", "arg-index", "-I", TESTDATA / "include", source)["diagnostics"]
        claims = [{**finding, "line": line} for finding in findings for _, line in places(finding)]
        self.assertGreater(len(claims), len(names) * len(PLACES) // 4)
        lines = source.read_text().splitlines()
        for claim in claims:
            claimed = int(re.search(r"5,?\d{3}", claim["message"])[0].replace(",", ""))
            body = next(line for line in reversed(lines[:claim["line"]]) if line.startswith("{"))
            self.assertEqual(seen[claim["line"]], {claimed}, f"{lines[claim['line'] - 1]} after {body}")

    def test_balanced_lifetimes_are_never_blamed_and_a_lost_release_mostly_is(self):
        writer = Lifetimes(SEED)
        functions = [writer.function(f"f{i}") for i in range(100)]
        options = "--select", "lifetime", "-I", TESTDATA / "include"
        source = self.write("balanced.c", LIFETIME_PRELUDE + "".join(functions))
        lines = source.read_text().splitlines()
        self.assertEqual([(d["message"], [lines[n["line"] - 1] for n in d["notes"] if "balanced" in n.get("file", "")])
                          for d in lint(*options, source)["diagnostics"]], [])

        doubled = [re.sub(r"(clReleaseMemObject\(m\d+\);)( }\n}\n)", r"{ \1 \1 }\2", f) for f in functions]
        doubled = [f for f in doubled if f not in functions]
        found = lint(*options, self.write("doubled.c", LIFETIME_PRELUDE + "".join(doubled)))["diagnostics"]
        self.assertGreaterEqual(sum(d["rule"] == "over-release" for d in found), 0.8 * len(doubled))
        self.assertGreater(len(doubled), 10)


if __name__ == "__main__":
    unittest.main()
