"""Headers that many files include are precompiled once, and the findings stay those of each file alone."""

import os
import random
import unittest
from pathlib import Path

import probes
from probes import HEAD, MISTAKE

PADDING = "// so large that it is worth sharing\n" * 8000


def guarded(name, text):
    return f"#ifndef {name}_H\n#define {name}_H\n{text}\n#endif\n"


def mistake(name, type="float"):
    return MISTAKE.replace("moved", name).replace("float", type)


def sets(name, type):
    """The kernel takes 8 bytes, so there is a finding unless `type` has that size."""
    return f"""void {name}(cl_context context) {{
    const char *source = "kernel void k(long n) {{}}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, 0, 0);
    clBuildProgram(program, 0, 0, 0, 0, 0);
    {type} value = {{}};
    clSetKernelArg(clCreateKernel(program, "k", 0), 0, sizeof value, &value);
}}
"""


class Sharing(probes.TestCase):
    files = [f"{name}.cpp" for name in "abcde"]

    def project(self, header, first="", body="", **others):
        """Five files include common.h. The first begins with `first` and ends with `body`."""
        self.write("common.h", guarded("COMMON", HEAD + PADDING + header))
        for name, text in others.items():
            self.write(f"{name}.h", text)
        for name in self.files:
            own = name == self.files[0]
            self.write(name, f'{first * own}\n#include "common.h"\nint in_{name[0]};\n{body * own}')

    def layers(self, header="common.h"):
        lists = (self.folder / ".cache").glob("*/headers/*.inputs")
        return sum(f"/{header}".encode() in path.read_bytes() for path in lists)

    def findings(self, *arguments):
        return sorted({(found["file"], found["line"], found["rule"], found["message"])
                       for found in self.lint(*arguments)["diagnostics"]})

    def assert_as_alone(self, *rules):
        """A file alone shares nothing. Of the findings that matter here, the first has just `rules`."""
        alone = self.findings(self.files[0])
        self.assertEqual([rule for _, _, rule, _ in alone if rule in ("arg-size", "handle-arithmetic")], list(rules))
        self.assertEqual(self.findings(*self.files), alone)
        self.assertGreater(self.layers(), 0)

    def test_functions_in_a_shared_header_are_checked(self):
        self.project("namespace lib { struct Box { " + sets("set", "int") + "}; }\n" + mistake("outside"))
        self.assert_as_alone("arg-size", "handle-arithmetic")
        self.assertEqual(self.layers(), 1)
        self.assertEqual(self.lint(*self.files)["coverage"]["files_incomplete"], 0)

    def test_a_template_is_instantiated_by_the_file(self):
        self.project("template <class T> " + sets("set", "T"), body="void f(cl_context c) { set<int>(c); }")
        self.assert_as_alone("arg-size")

    def test_a_missing_header_is_guessed_at_and_reported(self):
        self.project('#include "gone.h"\nstruct Box { Gone gone; ' + sets("set", "int") + "};",
                     body="Other other;\n" + sets("own", "char"))
        self.assert_as_alone("arg-size", "arg-size")
        self.assertEqual(self.lint(*self.files)["coverage"]["files_incomplete"], len(self.files))
        self.write("gone.h", "typedef int Gone, Other;")
        self.assertEqual(self.lint(*self.files)["coverage"]["files_incomplete"], 0)

    def test_a_macro_that_chooses_a_branch(self):
        self.project("#ifdef NARROW\ntypedef int Size;\n#else\ntypedef long Size;\n#endif", "#define NARROW", sets("f", "Size"))
        self.assert_as_alone("arg-size")

    def test_a_macro_that_is_only_used(self):
        self.project("typedef struct { int64_t n; } Size;", HEAD + '#include "own.h"', sets("f", "Size"), own="#define int64_t int\n")
        self.assert_as_alone("arg-size")

    def test_an_earlier_header_that_asks_for_a_shared_macro(self):
        self.project("#define WIDE", '#include "own.h"', sets("f", "Size"),
                     own="#ifdef WIDE\ntypedef long Size;\n#else\ntypedef int Size;\n#endif\n")
        self.assert_as_alone("arg-size")

    def test_a_packed_include(self):
        self.project("typedef struct { char a; int b; } Pair;", "#pragma pack(push, 1)", "#pragma pack(pop)\n" + sets("f", "Pair"))
        self.assert_as_alone("arg-size")

    def test_an_include_in_a_namespace(self):
        self.project("typedef int Size;", HEAD + '#include "own.h"', sets("f", "inner::Size"),
                     own='namespace inner {\n#include "common.h"\n}\n')
        self.assert_as_alone("arg-size")

    def test_a_header_that_leans_on_an_earlier_one(self):
        for missing in "", '#include "gone.h"\n':
            self.project(missing + "typedef struct { Real n; } Size;", body=sets("f", "Size"))
            for name in self.files:
                self.write(f"{name}.h", "typedef int Real;")
                self.write(name, f'#include "{name}.h"\n' + (self.folder / name).read_text())
            self.assert_as_alone("arg-size")

    def test_a_header_that_changes_a_macro_of_the_flags(self):
        self.project("#undef Size\n#define Size int", body=sets("f", "Size"))
        self.assertIn("arg-size", [rule for _, _, rule, _ in self.findings("-DSize=long", *self.files)])
        self.assertEqual(self.layers(), 1)

    def test_an_edit_that_keeps_the_size_and_the_date(self):
        self.project("typedef long Size;", body=sets("f", "Size"))
        self.assert_as_alone()
        before = (self.folder / "common.h").stat()
        self.project("typedef char Size;", body=sets("f", "Size"))
        os.utime(self.folder / "common.h", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assert_as_alone("arg-size")

    def test_a_fix_in_a_shared_header_is_seen_by_the_next_pass(self):
        self.project("static inline " + sets("set", "cl_long").replace("sizeof value", "sizeof(int)").replace("{};", "1;"))
        self.assert_as_alone("arg-size")
        self.cllint("--fix", "--unsafe-fixes", ".")
        self.assertNotIn("sizeof(int)", (self.folder / "common.h").read_text())
        self.assert_as_alone()

    def test_a_large_library(self):
        if not Path("/usr/include/gtest/gtest.h").exists():
            self.skipTest("GoogleTest is not installed")
        check = '#include <gtest/gtest.h>\n#ifdef TEST\ntypedef long Size;\n#else\ntypedef int Size;\n#endif\n'
        for name in self.files:
            self.write(name, HEAD + check + sets(f"in_{name[0]}", "Size"))
        self.write(self.files[0], "#define GTEST_DONT_DEFINE_TEST 1\n" + HEAD + check + sets("f", "Size"))
        self.assertEqual([file for file, _, rule, _ in self.findings(*self.files) if rule == "arg-size"], [self.files[0]])
        self.assertGreater(self.layers("gtest.h"), 0)
        self.assertEqual([rule for _, _, rule, _ in self.findings(self.files[0]) if rule == "arg-size"], ["arg-size"])

    def test_random_orders(self):
        generator = random.Random(int(os.environ.get("SEED", 1)))
        names = [f"h{index}" for index in range(6)]

        def includes(choices, count):
            return "".join(f'#include "{name}.h"\n' for name in generator.sample(choices, min(count, len(choices))))

        for index, name in enumerate(names):
            asked = generator.choice(names).upper() if index % 3 == 2 else "NOTHING"
            self.write(f"{name}.h", guarded(name.upper(), f"{HEAD}{PADDING}{includes(names[:index], 1)}#ifdef {asked}_H\n"
                                            f"typedef int {name}_t;\n#else\ntypedef long {name}_t;\n#endif"))
        files = [self.write(f"{index}.cpp", includes(names, 6) + "".join(sets(f"f{index}{name}", f"{name}_t") for name in names))
                 for index in range(6)]
        self.assertEqual(self.findings(*files), sorted(found for file in files for found in self.findings(file)))


class SharingInC(Sharing):
    files = [f"{name}.c" for name in "abcde"]
    test_a_template_is_instantiated_by_the_file = test_an_include_in_a_namespace = test_a_large_library = None
    test_random_orders = None

    def test_functions_in_a_shared_header_are_checked(self):
        self.project("static inline " + sets("set", "int") + mistake("outside"))
        self.assert_as_alone("arg-size", "handle-arithmetic")
        self.assertEqual(self.layers(), 1)

    def test_functions_that_one_macro_makes(self):
        self.project("#define BOTH int first(void) { return 0; } " + sets("set", "int").replace("\n", " ") + "\nBOTH")
        self.assertEqual(self.findings(*self.files), self.findings(self.files[0]))
        self.assertIn("arg-size", [rule for _, _, rule, _ in self.findings(*self.files)])

    def test_a_missing_header_is_guessed_at_and_reported(self):
        self.project('#include "gone.h"\nGONE_BEGIN\ntypedef struct { Gone gone; } Box;\nstatic ' + sets("set", "int") +
                     "GONE_END", body="Other other;\n" + sets("own", "char"))
        self.assert_as_alone("arg-size", "arg-size")
        self.assertEqual(self.layers(), 2, "one layer with the guesses, and one without")
        self.assertEqual(self.lint(*self.files)["coverage"]["files_incomplete"], len(self.files))

    def test_a_variable_of_the_header_has_its_value(self):
        self.project("static const size_t width = 2;", body=sets("f", "long").replace("sizeof value", "width"))
        self.assert_as_alone("arg-size")


if __name__ == "__main__":
    unittest.main()
