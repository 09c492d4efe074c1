"""Where a kernel's source is found, which definition is bound, and what is trusted of it."""

import unittest

from support import TESTDATA, TestCase, lint

TAKES_FLOAT = "kernel void run(float value) {}\n"
TAKES_INT = "kernel void run(int value) {}\n"
UNKNOWN = "argv[1]"


def host(source, options='""', top=""):
    """A program that passes an int as argument 0 of 'run', which is a mistake where that takes a float."""
    return f"""#include "kernels.h"
{top}
static char *format(const char *pattern, const char *text)
{{
    char *result = malloc(4096);
    sprintf(result, pattern, text);
    return result;
}}

int main(int argc, char **argv)
{{
    Gpu gpu;
    gpu_open(&gpu);
    cl_kernel kernel = kernel_of(build(&gpu, {source}, {options}), "run");
    clSetKernelArg(kernel, 0, sizeof argc, &argc);
}}
"""


class BindingCase(TestCase):
    def check(self, files, *arguments):
        for name, content in files.items():
            self.write(name, content)
        report = lint("-I", TESTDATA / "include", "--verbose", *(arguments or ["."]), cwd=self.folder)
        self.found = [d for d in report["diagnostics"] if d["severity"] != "advice"]
        self.reasons = [gap["reason"] for gap in report["coverage"]["gaps"] if gap["kind"] == "arg-unmatched"
                        and gap["file"].endswith("main.c")]

    def assert_bound(self, files, place, *arguments):
        """`place` is the file and line of the parameter."""
        self.check(files, *arguments)
        self.assertEqual([d["rule"] for d in self.found], ["arg-type"], self.reasons)
        note = self.found[0]["notes"][0]
        self.assertEqual(f"{note['file']}:{note['line']}", place)

    def assert_silent(self, files, reason="the type of its parameter depends"):
        """By default the kernel is known, and only the parameter is not."""
        self.check(files)
        self.assertEqual(self.found, [])
        self.assertEqual([reason in text for text in self.reasons] if reason else self.reasons, [True] * bool(reason))


class Finding(BindingCase):
    def test_beside_the_host_file(self):
        self.assert_bound({"a/main.c": host('read_text("k.cl")'), "a/k.cl": TAKES_FLOAT, "k.cl": TAKES_INT}, "a/k.cl:1")

    def test_two_files_named_after_the_host_are_equally_near(self):
        self.assert_silent({"main.c": host(UNKNOWN), "main.cl": TAKES_FLOAT, "main_buffer.cl": TAKES_INT}, None)

    def test_from_a_folder_above(self):
        files = {"src/main.c": host('read_text("kernels/k.cl")'), "kernels/k.cl": TAKES_FLOAT}
        self.assert_bound(files, "kernels/k.cl:1", "src/main.c")

    def test_where_the_build_copies_it(self):
        files = {"main.c": host('read_text("/opt/app/share/k.cl")'), "cl/k.cl": TAKES_FLOAT, "cl/j.cl": TAKES_INT}
        self.assert_bound(files, "cl/k.cl:1")

    def test_under_an_unknown_folder(self):
        files = {"main.c": host(f'read_text(format("%s\\\\k.cl", {UNKNOWN}))'), "cl/k.cl": TAKES_FLOAT, "j.cl": TAKES_INT}
        self.assert_bound(files, "cl/k.cl:1")

    def test_as_windows_saves_it(self):
        text = b"\xef\xbb\xbf// gr\xfc\xdfe\r\n#define TYPE \\\r\n float\r\nkernel void run(TYPE value) {}\r\n"
        self.assert_bound({"main.c": host('read_text("my kernels/k.cl")'), "my kernels/k.cl": text}, "my kernels/k.cl:4")

    def test_after_a_header_in_a_string(self):
        files = {"main.c": host('format("typedef float real;\\n%s", read_text("k.cl"))'),
                 "k.cl": "\nkernel void run(real value) {}\n"}
        self.assert_bound(files, "k.cl:2")

    def test_in_a_string_of_a_header(self):
        files = {"main.c": host("text", top='#include "k.h"'),
                 "k.h": 'static const char *text = "\\t// \\"one\\"\\n"\n"kernel void run(\\n"\n"float value) {}";\n'}
        self.assert_bound(files, "k.h:3")

    def test_through_the_hosts_include_folder(self):
        files = {"main.c": host('"#include <k.cl>"', '"-I new"'), "new/k.cl": TAKES_FLOAT, "old/k.cl": TAKES_INT}
        self.assert_bound(files, "new/k.cl:1")

    def test_never_in_another_program(self):
        files = {"a/main.c": host('read_text("k.cl")'), "b/other.c": host(repr(TAKES_INT).replace("'", '"')),
                 "b/k.cl": TAKES_FLOAT}
        self.assert_silent(files, "'k.cl', which was not found")


class ByName(BindingCase):
    MAIN = host(f"read_text({UNKNOWN})")

    def test_the_only_definition(self):
        self.assert_bound({"main.c": self.MAIN, "cl/k.cl": "// kernel void run(int a)\n" + TAKES_FLOAT}, "cl/k.cl:2")

    def test_definitions_that_agree(self):
        self.assert_bound({"main.c": self.MAIN, "a.cl": TAKES_FLOAT, "b.cl": TAKES_FLOAT}, "a.cl:1")

    def test_definitions_that_differ_in_a_type(self):
        self.assert_silent({"main.c": self.MAIN, "a.cl": TAKES_FLOAT, "b.cl": TAKES_INT}, None)

    def test_definitions_that_differ_in_shape(self):
        self.assert_bound({"main.c": self.MAIN, "a.cl": TAKES_FLOAT, "b.cl": "kernel void run(float a, int b) {}"}, "b.cl:1")

    def test_an_argument_that_fits_none_of_them(self):
        self.assert_bound({"main.c": self.MAIN, "a.cl": TAKES_FLOAT, "b.cl": "kernel void run(double a) {}"},
                          "a.cl:1")

    def test_a_kernel_that_a_macro_makes(self):
        for source in ("#define MAKE(name, T) kernel void name(float value, global T *out) {}\nMAKE(run, REAL)",
                       "#define MAKE(end) kernel void run(float value) {}\nMAKE(run)",
                       "#define KERNEL kernel\nKERNEL void run(float value) {}"):
            with self.subTest(source):
                self.assert_bound({"main.c": self.MAIN, "k.cl": source}, "k.cl:2")

    def test_a_macro_that_is_given_the_type(self):
        self.assert_silent({"main.c": self.MAIN, "k.cl": "#define MAKE(name, T) kernel void name(T value) {}\nMAKE(run, REAL)"})

    def test_a_part_of_a_name(self):
        main = self.MAIN.replace('"run"', 'format("scale_%s", argv[2])')
        both = TAKES_FLOAT.replace("run", "scale_up") + TAKES_FLOAT.replace("run", "scale_down") + TAKES_INT
        self.assert_bound({"main.c": main, "k.cl": both}, "k.cl:1")
        self.assert_silent({"main.c": main, "k.cl": both + TAKES_INT.replace("run", "scale_int")}, "any of several")

    def test_more_kernels_than_there_is_room_for(self):
        main = self.MAIN.replace('"run"', 'format("scale_%s", argv[2])')
        self.assert_bound({"main.c": main, "k.cl": "".join(TAKES_FLOAT.replace("run", f"scale_{i}") for i in range(200))}, "k.cl:1")

    def test_a_compute_unit_of_a_numbered_copy_in_a_template(self):
        main = self.MAIN.replace('"run"', '"run_2:{run_2_1}"')
        source = "{% for i in range(n) %}\nkernel void run_{{ i }}(float value, global {{ bank[i] }} int *out) {}\n{% endfor %}"
        self.assert_bound({"main.c": main, "k.cl": source}, "k.cl:2")
        self.assert_silent({"main.c": main, "k.cl": source.replace("float", "{{ type }}")})
        self.assert_silent({"main.c": main, "k.cl": source.replace("float", "{% if x %} int first, {% endif %} float")}, "does not parse")
        self.assert_silent({"main.c": main, "k.cl": TAKES_FLOAT.replace("run", "run_")}, "was not found")

    def test_the_programs_own_folder_wins(self):
        self.assert_bound({"a/main.c": self.MAIN, "a/k.cl": TAKES_FLOAT, "b/k.cl": TAKES_INT}, "a/k.cl:1")

    def test_a_generated_header_that_is_absent(self):
        files = {"main.c": host("k_cl_source", top='#include "k.cl.h"'), "k.cl": TAKES_FLOAT}
        self.assert_bound(files, "k.cl:1")

    def test_a_folder_that_the_user_names(self):
        files = {"app/src/main.c": self.MAIN, "far/away/k.cl": TAKES_FLOAT}
        self.assert_bound(files, "far/away/k.cl:1", "--kernels", "far", "app/src/main.c")


class Trust(BindingCase):
    DEFAULTED = "#ifndef REAL\n#define REAL float\n#endif\ntypedef REAL real;\nkernel void run(real value) {}\n"

    def files(self, kernel, options='""'):
        return {"main.c": host('read_text("k.cl")', options), "k.cl": kernel}

    def test_a_default_holds_under_known_options(self):
        self.assert_bound(self.files(self.DEFAULTED), "k.cl:5")

    def test_an_option_replaces_it(self):
        self.assert_silent(self.files(self.DEFAULTED, '"-DREAL=int"'), None)

    def test_an_unknown_value_may(self):
        self.assert_silent(self.files(self.DEFAULTED, f'format("-DREAL=%s", {UNKNOWN})'))

    def test_unknown_options_may(self):
        self.assert_silent(self.files(self.DEFAULTED, UNKNOWN))

    def test_a_missing_header_may(self):
        self.assert_silent(self.files('#include "generated.h"\n' + self.DEFAULTED))

    def test_the_device_may_choose(self):
        self.assert_silent(self.files("#ifdef cl_vendor_fixed_point\n#define REAL int\n#endif\n" + self.DEFAULTED))

    def test_a_macro_of_unknown_value_is_defined(self):
        kernel = "#ifdef N\n" + TAKES_FLOAT + "#else\n" + TAKES_INT + "#endif\n"
        self.assert_bound(self.files(kernel, f'format("-DN=%s", {UNKNOWN})'), "k.cl:2")

    def test_either_branch_may_define_the_kernel(self):
        self.assert_silent(self.files("#ifndef N\n" + TAKES_FLOAT + "#else\n" + TAKES_INT + "#endif\n", UNKNOWN))

    def test_a_kernel_that_is_made_exists(self):
        self.assert_bound(self.files("#ifdef A\n#if defined(B)\n" + TAKES_FLOAT + "#endif\n#endif\n", UNKNOWN), "k.cl:3")

    def test_a_macro_may_add_parameters(self):
        kernel = "#ifdef MORE\n#define EXTRA int first,\n#else\n#define EXTRA\n#endif\nkernel void run(EXTRA float value) {}"
        self.assert_silent(self.files(kernel, UNKNOWN), None)
        self.assert_bound(self.files(kernel.replace("int first", "float first"), UNKNOWN), "k.cl:6")

    def test_each_value_of_a_switch_is_a_build(self):
        kernel = "kernel void run(\n#if MODE == 7\nint first,\n#elif MODE > 2\nfloat first,\n#endif\nfloat value) {}"
        self.assert_silent(self.files(kernel, UNKNOWN), None)
        self.assert_bound(self.files(kernel.replace("int", "float"), UNKNOWN), "k.cl:3")
        self.assert_silent(self.files(kernel.replace("== 7", "== OTHER"), UNKNOWN), "macros that are not known")

    def test_a_device_may_add_parameters(self):
        kernel = "#ifdef cl_khr_fp64\n#define WIDE\n#endif\nkernel void run(\n#ifndef WIDE\nint first,\n#endif\nfloat value) {}"
        self.assert_silent(self.files(kernel), None)
        self.assert_bound(self.files(kernel.replace("int", "float")), "k.cl:6")

    def test_errors_in_the_body_leave_the_parameters(self):
        kernel = "kernel void run(float value) { local float tile[TILE]; helper(tile); }"
        self.assert_bound(self.files(kernel, UNKNOWN), "k.cl:1")

    def test_a_shared_header_tells_the_compilers_apart(self):
        kernel = "#ifdef __OPENCL_VERSION__\ntypedef float real;\n#else\ntypedef int real;\n#endif\nkernel void run(real value) {}"
        self.assert_bound(self.files(kernel), "k.cl:6")


if __name__ == "__main__":
    unittest.main()
