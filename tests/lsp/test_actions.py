"""Quick fixes, suppressions and "fix all"."""

import unittest

from editing import EVERYTHING, FAULTY_HOST, HOST, TestCase, codes

TWO_SLIPS = HOST.replace("sizeof(count)", "sizeof(&count)").replace("sizeof(gain)", "sizeof(&gain)")
IN_A_STRING = """#include <CL/cl.h>
void run(cl_context context, cl_command_queue queue) {
    const char *source = R"(
kernel void k(void) {
    int a[2];
    a[2] = 1;
})";
    cl_program program = clCreateProgramWithSource(context, 1, &source, 0, 0);
    clBuildProgram(program, 0, 0, "", 0, 0);
    size_t size = 4;
    clEnqueueNDRangeKernel(queue, clCreateKernel(program, "k", 0), 1, 0, &size, 0, 0, 0, 0);
}
"""
RESOLVING = {"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}}


class Actions(TestCase):
    def actions(self, path, span, only=None):
        return self.client.request("textDocument/codeAction", {
            "textDocument": {"uri": path.as_uri()}, "range": span, "context": {"diagnostics": [], "only": only}})

    def apply(self, action):
        for uri, edits in action["edit"]["changes"].items():
            path = self.path_of(uri)
            spans = [(self.client.offset(path, edit["range"]["start"]), self.client.offset(path, edit["range"]["end"]),
                      edit["newText"]) for edit in edits]
            for span in reversed(spans):
                self.client.splice(path, *span)

    def test_the_first_fix_of_each_finding_cures_it(self):
        client = self.start()
        client.open(self.host, FAULTY_HOST)
        taken = []
        while client.findings(self.host):
            finding = client.shown(self.host)[0]
            action = self.actions(self.host, finding["range"])[0]
            self.assertEqual((action["kind"], action["diagnostics"]), ("quickfix", [finding]))
            self.assertEqual(client.request("codeAction/resolve", action), action)
            taken.append((finding["code"], action["isPreferred"], "(unsafe)" in action["title"]))
            self.apply(action)
        self.assertEqual(taken, [("arg-type", False, True), ("arg-size", True, False), ("async-host-memory", False, True)])
        self.assertEqual(self.actions(self.host, EVERYTHING), [])

    def test_fix_all_applies_the_safe_fixes_of_one_file(self):
        other = self.write("other.c", TWO_SLIPS)
        for capabilities, only in (None, None), (RESOLVING, None), (RESOLVING, ["source.fixAll"]):
            with self.subTest(capabilities=capabilities, only=only):
                client = self.start(capabilities=capabilities)
                client.open(self.host, TWO_SLIPS.replace("CL_TRUE", "CL_FALSE"))
                [action] = [action for action in self.actions(self.host, EVERYTHING, only) if "all safe" in action["title"]]
                self.assertEqual("edit" in action, not capabilities or only == ["source.fixAll"])
                self.apply(action if "edit" in action else client.request("codeAction/resolve", action))
                self.assertEqual(client.text(self.host), HOST.replace("CL_TRUE", "CL_FALSE"))
                self.assertEqual(codes(client.findings(self.host)), ["async-host-memory"])
                self.assertEqual((self.host.read_text(), other.read_text()), (HOST, TWO_SLIPS))

    def test_a_suppression_works_whatever_ends_the_line(self):
        raw = self.write("raw.cpp", "")
        cases = [(self.host, HOST.replace("sizeof(count), &count));", f"sizeof(&count), &count));{tail}"), comment)
                 for tail, comment in [("", "; // cllint-disable-line arg-size\n"), ("\r", "arg-size\r\n"),
                                       (" // the count", "\n    // cllint-disable-next-line arg-size\n    check"),
                                       (" /* two\n lines */", "-next-line")]]
        cases.append((raw, IN_A_STRING, "-next-line array-overrun\n    const char"))
        client = self.start(options=["--select", "arg-size,array-overrun"])
        for path, text, comment in cases:
            with self.subTest(comment):
                client.open(path, text)
                [finding] = client.findings(path)
                action = self.actions(path, finding["range"])[-1]
                self.assertEqual(action["title"], f"Suppress {finding['code']} on this line")
                self.apply(action)
                self.assertIn(comment, client.text(path))
                self.assertEqual(client.findings(path), [])
                client.close(path)


if __name__ == "__main__":
    unittest.main()
