"""What a finding says of when it happens, of who is to blame, and of its repeats."""

import json
import unittest

from support import CLLINT, TESTDATA, TestCase, lint, run

HEAD = '#include "probe.h"\n'
UNDER_FOUR_CONDITIONS = HEAD + """int main(int argc, char **argv)
{
    Gpu gpu;
    gpu_open(&gpu);
    int a = atoi(argv[1]), b = atoi(argv[2]), c = atoi(argv[3]), d = atoi(argv[4]);
    cl_mem buffer = new_buffer(&gpu, 0, NULL);
    if (a > 256)
        if (b == 2)
            if (c < -3)
                if (d % 7 == 5)
                    clReleaseMemObject(buffer);
    clReleaseMemObject(buffer);
}
"""
SHARED_HELPER = HEAD + """static void bind(cl_kernel kernel)
{
    PROBE(kernel);
}
int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    bind(make_kernel(gpu.context, TAKES_FLOAT, ""));
    bind(make_kernel(gpu.context, TAKES_INT, ""));
}
"""
USED_FIVE_TIMES = HEAD + """void use(Gpu *gpu, void *data)
{
    cl_mem buffer = new_buffer(gpu, 0, NULL);
    clReleaseMemObject(buffer);
""" + "    check(clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 0, 4, data, 0, NULL, NULL));\n" * 5 + "}\n"


class Reports(TestCase):
    OPTIONS = ["-I", TESTDATA / "include", "--ignore", "advice,leak"]

    def findings(self, text, *options):
        return lint(*self.OPTIONS, *options, self.write("a.c", text), cwd=self.folder)["diagnostics"]

    def printed(self, text, *options):
        return run(CLLINT, *self.OPTIONS, *options, self.write("a.c", text), cwd=self.folder).stdout

    def notes(self, finding, role):
        return [(note["line"], note["message"]) for note in finding["notes"] if note.get("role") == role]

    def test_conditions_come_with_the_nearest_values(self):
        [finding] = self.findings(UNDER_FOUR_CONDITIONS)
        self.assertEqual(self.notes(finding, "condition"), [(8, "when 'a' is 257"), (9, "when 'b' is 2"),
                                                            (10, "when 'c' is -4"), (11, "when 'd' is 5")])

    def test_text_shows_three_conditions_and_other_formats_all(self):
        text = self.printed(UNDER_FOUR_CONDITIONS)
        self.assertEqual(text.count("note: when"), 3)
        self.assertIn("and 1 more condition,", text)
        self.assertIn("a.c:11:21: note: when 'd' is 5\n", self.printed(UNDER_FOUR_CONDITIONS, "--format", "gcc"))
        [result] = json.loads(self.printed(UNDER_FOUR_CONDITIONS, "--format", "sarif"))["runs"][0]["results"]
        steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
        self.assertEqual([step["location"]["physicalLocation"]["region"]["startLine"] for step in steps],
                         [8, 9, 10, 11, 13])

    def test_a_failure_is_a_condition(self):
        [finding] = self.findings(HEAD + """void run(Gpu *gpu) {
            cl_mem buffer = new_buffer(gpu, 0, NULL);
            if (clFinish(gpu->queue) != CL_SUCCESS)
                clReleaseMemObject(buffer);
            clReleaseMemObject(buffer); }""")
        self.assertEqual(self.notes(finding, "condition"), [(4, "if clFinish fails here")])

    def test_the_faulty_caller_of_a_helper_is_blamed(self):
        [finding] = self.findings(SHARED_HELPER)
        self.assertEqual((finding["line"], finding["fixes"]), (11, []))
        self.assertEqual(self.notes(finding, "call"), [(4, "the OpenCL call is here")])

    def test_a_helper_that_is_wrong_for_all_is_blamed_once(self):
        self.assertEqual([d["line"] for d in self.findings(SHARED_HELPER.replace("TAKES_FLOAT", "TAKES_INT"))], [4])

    def test_a_comment_in_the_helper_silences_its_callers(self):
        self.assertEqual(self.findings(SHARED_HELPER.replace("PROBE(kernel);", "PROBE(kernel); // cllint-disable-line arg-type")), [])

    def test_a_baseline_that_names_the_helper_excuses_its_callers(self):
        self.printed(SHARED_HELPER.replace("TAKES_FLOAT", "TAKES_INT"), "--write-baseline", "base.json")
        self.assertEqual(self.findings(SHARED_HELPER, "--baseline", "base.json"), [])

    def test_one_cause_is_one_finding(self):
        [finding] = self.findings(USED_FIVE_TIMES)
        self.assertEqual((finding["count"], [line for line, _ in self.notes(finding, "repeat")]), (5, [7, 8, 9, 10]))
        self.assertIn("this one cause shows in 5 places", self.printed(USED_FIVE_TIMES))

    def test_later_copies_of_a_pattern_get_one_line_each(self):
        text = HEAD + "".join(f"void f{i}(Gpu *gpu) {{ cl_mem m{i} = new_buffer(gpu, 0, NULL);\n"
                              f"clReleaseMemObject(m{i}); clReleaseMemObject(m{i}); }}\n" for i in range(5))
        self.assertEqual(self.printed(text).count("its last reference"), 3)
        self.assertIn("error[over-release]: a.c:11:44: buffer 'm4' is released", self.printed(text))
        self.assertEqual(self.printed(text, "--verbose").count("its last reference"), 5)

    def test_a_handle_in_a_macro_has_its_name(self):
        [finding] = self.findings(HEAD + "#define FREE_ALL() clReleaseMemObject(set.buffers[1])\n"
                                  "void f(void) { struct { cl_mem buffers[2]; } set; FREE_ALL(); }\n")
        self.assertIn("'set.buffers[1]' is released", finding["message"])


if __name__ == "__main__":
    unittest.main()
