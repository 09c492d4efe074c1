"""The server shows what the command would find in the editor's texts."""

import json
import random
import unittest
from pathlib import Path
from urllib.parse import unquote

from editing import FAULTY_HOST, HOST, KERNEL, TestCase, codes
from support import CLLINT, lint, places, run


class Findings(TestCase):
    def assert_as_the_command(self, *paths, options=()):
        for path in paths:
            path.write_text(self.client.text(path))
        report = lint(*options, ".", cwd=self.folder)
        expected = sorted((file, line, d["rule"]) for d in report["diagnostics"] for file, line in places(d))
        shown = sorted((path.name, d["range"]["start"]["line"] + 1, d["code"]) for path in paths for d in self.client.shown(path))
        self.assertEqual(shown, expected)

    def test_unsaved_text_is_checked_and_closing_goes_back_to_the_disk(self):
        client = self.start(self.host)
        self.assertEqual(client.shown(self.host), [])
        client.replace(self.host, "sizeof(count)", "sizeof(&count)")
        [finding] = client.findings(self.host)
        self.assertEqual((finding["code"], finding["severity"], finding["source"]), ("arg-size", 1, "cllint"))
        self.assertEqual(self.quote(self.host, finding["range"]), "sizeof(&count)")
        related = finding["relatedInformation"]
        self.assertEqual(self.quotes([related[0]["location"]]), [("brighten.cl", "count")])
        self.assertIn("CL_INVALID_ARG_SIZE", related[1]["message"])
        page = Path(unquote(finding["codeDescription"]["href"].removeprefix("file://")))
        self.assertEqual(page.read_text(), run(CLLINT, "--explain", "arg-size").stdout)
        client.close(self.host)
        client.wait_until(lambda: not client.shown(self.host))
        self.assertEqual(self.host.read_text(), HOST)

    def test_an_edit_to_a_kernel_marks_a_host_that_is_not_open(self):
        client = self.start(self.kernel)
        client.replace(self.kernel, "int count", "int count, int stride")
        client.findings(self.kernel)
        self.assertEqual(codes(client.shown(self.host)), ["arg-unset"])
        client.replace(self.kernel, ", int stride", "")
        client.replace(self.kernel, "out[i] =", "out[0] =")
        self.assertEqual(codes(client.findings(self.kernel)), ["data-race"])
        self.assertEqual(client.shown(self.host), [])

    def test_a_kernel_that_does_not_compile_is_marked_on_both_sides(self):
        client = self.start(self.kernel)
        client.replace(self.kernel, "* gain", "* gian")
        [finding] = client.findings(self.kernel)
        self.assertEqual(finding["range"]["start"], self.at(self.kernel, "|gian")["position"])
        self.assertEqual([d["message"] for d in client.shown(self.host)], [finding["message"]])

    def test_an_edit_to_a_header_reaches_both_sides(self):
        header = self.write("types.h", "typedef float gain_t;\n")
        self.write("brighten.cl", '#include "types.h"\n' + KERNEL.replace("float gain", "gain_t gain"))
        client = self.start(header)
        client.replace(header, "float", "short")
        client.findings(header)
        self.assertEqual(codes(client.shown(self.host)), ["arg-size"])

    def test_a_file_that_was_never_saved(self):
        client = self.start()
        client.open(self.folder / "new.c", FAULTY_HOST)
        self.assertIn("arg-size", codes(client.findings(self.folder / "new.c")))

    def test_the_configuration_the_baseline_and_the_options_apply(self):
        self.write("brighten.c", FAULTY_HOST)
        run(CLLINT, "--write-baseline", "known.json", "--select", "arg-type", ".", cwd=self.folder)
        self.write(".cllint.json", json.dumps({"baseline": "known.json", "levels": {"arg-size": "warning"}}))
        options = ["--ignore", "ordering"]
        client = self.start(self.host, options=options)
        self.assertEqual([(d["code"], d["severity"]) for d in client.shown(self.host)], [("arg-size", 2)])
        self.assert_as_the_command(self.host, options=options)

    def test_changes_on_disk_are_followed_with_no_word_from_the_editor(self):
        client = self.start(self.host)

        def expect(path, *rules):
            client.wait_until(lambda: codes(client.shown(path)) == list(rules))

        self.write("next.tmp", KERNEL.replace("float gain", "int gain")).replace(self.kernel)
        expect(self.host, "arg-type")
        self.write(".cllint.json", '{"ignore": ["arg-type"]}')
        expect(self.host)
        self.write("more/brighten.cl", KERNEL)
        other = self.write("more/brighten.c", HOST.replace("CL_TRUE", "CL_FALSE"))
        expect(other, "async-host-memory")
        other.unlink()
        expect(other)

    def test_a_bad_configuration_is_shown_and_its_cure_is_seen(self):
        self.write("brighten.c", FAULTY_HOST)
        self.write(".cllint.json", '{"ignore": ["no-such-rule"]}')
        client = self.start(self.host)
        self.assertIn("no-such-rule", self.told("window/showMessage")[0]["message"])
        self.assertIsNone(self.hover(self.host, "&|count"))
        self.write(".cllint.json", "{}")
        client.wait_until(lambda: client.shown(self.host))
        self.assertEqual(len(self.told("window/showMessage")), 1)

    def test_each_folder_has_its_own_configuration_and_a_stray_file_is_checked(self):
        hosts = [self.write(f"../{name}/brighten.c", FAULTY_HOST).resolve() for name in ("a", "b", "stray")]
        for host in hosts:
            host.with_suffix(".cl").write_text(KERNEL)
        (hosts[0].parent / ".cllint.json").write_text('{"select": ["arg-size"]}')
        (hosts[1].parent / ".cllint.json").write_text('{"select": ["arg-type"]}')
        client = self.launch()
        client.initialize(hosts[0].parent, hosts[1].parent)
        for host in hosts:
            client.open(host)
        self.assertEqual([codes(client.findings(host)) for host in hosts],
                         [["arg-size"], ["arg-type"], ["arg-size", "arg-type", "async-host-memory"]])
        client.close(hosts[2])
        client.close(hosts[1])
        client.notify("workspace/didChangeWorkspaceFolders", {"event": {
            "removed": [{"uri": hosts[1].parent.as_uri()}], "added": []}})
        client.wait_until(lambda: not client.shown(hosts[1]) and not client.shown(hosts[2]))
        client.notify("workspace/didChangeWorkspaceFolders", {"event": {
            "removed": [], "added": [{"uri": hosts[1].parent.as_uri()}]}})
        client.wait_until(lambda: client.shown(hosts[1]))

    def test_half_typed_code_brings_no_findings_and_keeps_the_true_ones(self):
        self.write("brighten.c", HOST.replace("sizeof(count)", "sizeof(&count)"))
        client = self.start(self.host)
        for line in "size_t global = count;", "check(clSetKernelArg(kernel, 1, sizeof(out), &out));":
            begin = client.text(self.host).index(line)
            client.splice(self.host, begin + 1, begin + len(line), "")
            for typed in range(1, len(line)):
                self.assertLessEqual(set(codes(client.findings(self.host))), {"arg-size"}, line[:typed])
                client.splice(self.host, begin + typed, begin + typed, line[typed])
            self.assertEqual(codes(client.findings(self.host)), ["arg-size"])

    def test_what_is_held_back_comes_once_the_code_is_whole_or_saved(self):
        client = self.start(self.host)
        client.replace(self.host, "sizeof(count), &count));", "sizeof(&count), &count));\n int x = ;")
        self.assertEqual(client.findings(self.host), [])
        client.replace(self.host, "x = ;", "x = 1;")
        self.assertEqual(codes(client.findings(self.host)), ["arg-size"])
        client.replace(self.host, "x = 1;", "x = ;")
        client.replace(self.host, "float gain", "int gain")
        self.assertEqual(codes(client.findings(self.host)), ["arg-size"])
        self.host.write_text(client.text(self.host))
        client.notify("textDocument/didSave", {"textDocument": {"uri": self.host.as_uri()}})
        client.wait_until(lambda: codes(client.shown(self.host)) == ["arg-size", "arg-type"])

    def test_a_large_program_gets_a_first_look_at_the_edited_code_and_then_all_of_it(self):
        # Each level calls the next twice, which makes the program large.
        levels = "".join(f"void level{i}(void) {{ level{i - 1}(); level{i - 1}(); }}\n" for i in range(1, 17))
        main = self.write("main.c", f"#include <CL/cl.h>\nvoid level0(void) {{}}\n{levels}int run(int);\nint main(void) {{ run(8); }}\n")
        self.write("brighten.c", HOST.replace("int main(void)", "int run(int size)"))
        client = self.start(self.host, self.kernel)
        client.replace(self.host, "sizeof(count), &count));", f"size, &count)); // {self.folder}\nclSetKernelArg(kernel, 9, 4, &count);")
        self.assertIn("arg-index", codes(client.findings(self.host)))
        self.assertEqual(client.shown(main), [])
        client.wait_until(lambda: codes(client.shown(main)) == ["arg-size"])
        client.replace(self.kernel, "float gain", "int gain")
        client.findings(self.kernel)
        self.assertIn("arg-type", codes(client.shown(self.host)))
        self.assertEqual(self.hints(self.host)[2], ("2: int gain", "&gain"))
        self.assert_as_the_command(self.host, self.kernel, main)

    def test_positions_in_each_encoding_and_with_any_line_end(self):
        for encoding, line_end in ("utf-16", "\r\n"), ("utf-8", "\n"):
            with self.subTest(encoding):
                text = HOST.replace("    check(clSetK", "/* é → 😀 */ check(clSetK").replace("\n", line_end)
                self.write("brighten.c", text)
                self.write("brighten.cl", "\ufeff" + KERNEL.partition("\n")[2].replace("int count", "/* 😀é */ int count"))
                client = self.start(self.host, capabilities={"general": {"positionEncodings": [encoding]}})
                self.assertEqual(client.encoding, encoding)
                client.replace(self.host, "sizeof(count)", "/* 𝄞 */ sizeof(&count)")
                [finding] = client.findings(self.host)
                self.assertEqual(self.quote(self.host, finding["range"]), "sizeof(&count)")
                self.assertEqual(self.quotes([finding["relatedInformation"][0]["location"]]), [("brighten.cl", "count")])
                self.assertEqual(self.hints(self.host)[3], ("3: int count", "&count"))
                self.assertIn("queue 'queue'", self.hover(self.host, "NDRangeKernel(|queue"))

    def test_after_any_burst_of_edits_it_agrees_with_the_command(self):
        chance = random.Random(1)
        swaps = [(self.host, "sizeof(count)", "sizeof(&count)"), (self.host, "CL_TRUE", "CL_FALSE"),
                 (self.host, "kernel, 1, sizeof", "kernel, 7, sizeof"), (self.host, "= 0.25f;", "= 0.5f;\n\n"),
                 (self.kernel, "float gain", "uint gain"), (self.kernel, "out[i] =", "out[i + 1] =")]
        client = self.start(self.host, self.kernel)
        for _ in range(8):
            for path, one, other in chance.choices(swaps, k=chance.randint(1, 5)):
                client.replace(path, *((one, other) if one in client.text(path) else (other, one)))
            for path in self.host, self.kernel:
                client.findings(path)
            self.assert_as_the_command(self.host, self.kernel)


if __name__ == "__main__":
    unittest.main()
