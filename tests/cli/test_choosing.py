"""Which findings are reported: options, the configuration, suppression comments and baselines."""

import re
import shutil
import unittest

from cli import ADVICE, ERROR, FIRST_LINE, INCLUDER, SECOND_ADVICE, SECOND_ERROR, WARNING, TestCase, mended, program

ALL = ["arg-size", "large-stack-object", "unchecked-status"]


class Selection(TestCase):
    def setUp(self):
        super().setUp()
        self.write("a.c", program(ERROR, WARNING, ADVICE))

    def test_select_and_ignore(self):
        for options, rules in [
            ("", ALL),
            ("--select arg-size,structs", ALL[:2]),
            ("--select api --select error", ALL[::2]),
            ("--ignore advice,arguments", ALL[1:2]),
            ("--select arg-size --ignore arguments", ALL[:1]),
            ("--select arguments --ignore arg-size", []),
        ]:
            self.assertEqual(self.rules("a.c", *options.split()), rules, options)

    def test_fail_on(self):
        for level, status in ("error", 0), ("warning", 1), ("never", 0), ("error,api", 1), ("arg-size", 0):
            self.cllint("a.c", "--ignore", "arg-size", "--fail-on", level, status=status)
        self.cllint("a.c", "--select", "api", "--fail-on", "advice", status=1)

    def test_a_misspelt_name_gets_a_suggestion(self):
        self.refuses("did you mean 'event-leak'?", "a.c", "--select", "leak,evnet-leak")
        self.refuses("did you mean 'lifetime'?", "a.c", "--ignore", "lifetimes")
        self.refuses("did you mean 'warning'?", "a.c", "--fail-on", "warnings")
        self.refuses("--list-rules", "a.c", "--select", "")


class Configuration(TestCase):
    def test_it_is_found_above_the_files_and_options_override_it(self):
        self.write("project/src/a.c", program(ERROR, WARNING, ADVICE))
        self.configure({"ignore": ["structs"], "levels": {"arguments": "off", "api": "error"}}, "project")
        [d] = self.report("project/src/a.c")["diagnostics"]
        self.assertEqual((d["rule"], d["severity"]), ("unchecked-status", "error"))
        self.cllint("project", status=1)
        self.assertEqual(self.rules("project", "--select", "all"), ALL)

    def test_the_nearest_one_judges_each_file(self):
        for folder in "new", "old":
            self.write(f"{folder}/a.c", program(ERROR))
        self.configure({"ignore": "arg-size", "flags": ["-DOLD"]}, "old")
        self.assertEqual([d["file"] for d in self.report(".")["diagnostics"]], ["new/a.c"])
        self.assertIn("'flags' is ignored in a subfolder", self.cllint(".").stderr)

    def test_two_flags_in_one_string_get_a_warning(self):
        self.write("a.c", program())
        self.configure({"flags": ["-DA -DB", "-I include", "-DSTEP=a - b", "-Imy folder"]})
        self.assertEqual(re.findall(r'"(.*)" is read as one flag', self.cllint(".").stderr), ["-DA -DB", "-I include"])

    def test_paths_count_from_its_folder(self):
        self.write("p[1]/src/a.c", '#include "wanted.h"\n' + program("#if WANTED", ERROR, "#endif"))
        self.write("p[1]/src/wanted.old/wanted.h", "#define WANTED 0\n")
        self.write("elsewhere/wanted.h", "#define WANTED ONE\n")
        self.write("p[1]/third/party/b.c", program(ERROR))
        self.configure({"flags": ["-I", "../elsewhere", "-DONE=1"], "exclude": ["third/party"]}, "p[1]")
        self.assertEqual([d["file"] for d in self.report("p[1]")["diagnostics"]], ["p[1]/src/a.c"])

    def test_an_excluded_header_has_no_findings(self):
        self.write("vendor/run.h", program(ERROR))
        self.write("a.c", INCLUDER.format("vendor/run.h"))
        self.assertIn("arg-size", self.rules("."))
        self.assertNotIn("arg-size", self.rules(".", "--exclude", "vendor"))

    def test_thresholds_and_the_target_version(self):
        self.write("a.c", program(WARNING, "status |= clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);"))
        self.assertEqual(self.rules("."), ["large-stack-object"])
        self.configure({"thresholds": {"stack-warning": 1000000}, "opencl-version": "1.1"})
        self.assertEqual(self.rules("."), ["api-version"])

    def test_as_windows_saves_it(self):
        self.write("a.c", program(ERROR))
        self.write(".cllint.json", '\ufeff{\r\n"fail-on": "never"\r\n}\r\n')
        self.cllint(".", status=0)

    def test_mistakes_are_refused_with_their_place(self):
        self.write("a.c", program(ERROR))
        for text, message in [
            ('{\n  "selct": []}', ":2:3: unknown key 'selct'; did you mean 'select'?"),
            ('{"ignore": ["leak",\n "arg-sise"]}', ":2:2: no rule, group or level is named 'arg-sise'"),
            ('{"ignore": ["leak",]}', ":1:20: this is not JSON"),
            ('{"ignore": [],\n"ignore": []}', ":2:1: 'ignore' is set twice"),
            ('{"exclude": [1]}', ":1:2: 'exclude' takes a list of strings"),
            ('{"flags": "-Ia -Ib"}', "one flag in each string"),
            ('{"levels": {"leak": "fatal"}}', ":1:13: the level of 'leak' must be"),
            ('{"thresholds": {"stack": 1}}', ":1:17: unknown key 'stack'"),
            ('{"opencl-version": 120}', "takes \"1.0\""),
            ('{"version": 3}', "takes the number 1 or 2"),
            ("[]", "an object"),
            ("", ":1:1: this is not JSON"),
        ]:
            self.write(".cllint.json", text)
            self.refuses(message, ".")


class Suppressions(TestCase):
    def found(self, *statements, options=()):
        self.write("a.c", program(*statements))
        return [(d["rule"], d["line"] - FIRST_LINE) for d in self.report("a.c", *options)["diagnostics"]]

    def test_one_piece_of_advice_keeps_each_comment_of_its_function_in_use(self):
        silenced = ADVICE + " // cllint-disable-line unchecked-status"
        self.assertEqual(self.found(silenced, silenced), [])

    def test_each_form_covers_its_own_part(self):
        self.assertEqual(self.found(ERROR + " // cllint-disable-line arg-size", SECOND_ERROR), [("arg-size", 1)])
        self.assertEqual(self.found("/* cllint-disable-next-line arguments */", "", "// why", ERROR, SECOND_ERROR),
                         [("arg-size", 4)])
        self.assertEqual(self.found(ERROR, ADVICE, WARNING, "// cllint-disable-file: arg-size, api -- old code"),
                         [("large-stack-object", 2)])
        self.assertIn("2 suppressed", self.cllint("a.c").stdout)

    def test_a_call_over_several_lines(self):
        self.assertEqual(self.found("// cllint-disable-next-line arg-size", ERROR.replace(", ", ",\n")), [])

    def test_a_string_is_no_comment(self):
        self.assertEqual(self.found(ERROR + ' fill("// cllint-disable-line arg-size");'), [("arg-size", 0)])

    def test_an_ignored_rule_leaves_its_suppression_in_use(self):
        self.assertEqual(self.found(ERROR + " // cllint-disable-line arg-size", options=["--ignore", "arg-size"]), [])

    def test_unused_ones_are_removed(self):
        self.write("a.c", program("// cllint-disable-next-line leak", "n++; // cllint-disable-line leak -- why",
                                  WARNING + " /* cllint-disable-line leak, structs, api */"))
        self.cllint("a.c", "--fix", "--unsafe-fixes", status=0)
        self.assertEqual((self.folder / "a.c").read_text(),
                         program("n++;", WARNING + " /* cllint-disable-line structs */"))


class Baselines(TestCase):
    def new_lines(self, *options, **keywords):
        return [d["line"] - FIRST_LINE for d in self.report(".", *options, **keywords)["diagnostics"]]

    def test_only_new_findings_fail_wherever_the_old_ones_move(self):
        self.write("one/src/a.c", program(ERROR, WARNING))
        self.cllint(".", "--baseline", "base.json", "--write-baseline", cwd=self.folder / "one", status=0)
        shutil.move(self.folder / "one", self.folder / "two")
        self.write("two/src/a.c", program("n++;", WARNING, "    " + ERROR + " // moved").replace("\n", "\r\n"))
        self.assertIn("No new findings, 2 in the baseline.", self.cllint("two", "--baseline", "two/base.json", status=0).stdout)
        self.write("two/src/a.c", program(SECOND_ERROR, ERROR, WARNING))
        self.assertEqual(self.new_lines("--baseline", "two/base.json"), [0])

    def test_a_copy_of_an_old_line_is_new(self):
        filler = ["n++;", "n--;", "n += 2;"]
        self.write("a.c", program(*filler, SECOND_ADVICE))
        self.configure({"baseline": "base.json"})
        self.cllint("--write-baseline", ".", status=0)
        self.write("a.c", program(SECOND_ADVICE, *filler, SECOND_ADVICE))
        self.assertEqual(self.new_lines(), [0])

    def test_an_entry_holds_when_its_finding_drops_a_level(self):
        self.write("a.c", program(WARNING))
        self.cllint("--write-baseline", "base.json", ".", status=0)
        self.configure({"levels": {"large-stack-object": "advice"}})
        self.assertEqual(self.new_lines("--baseline", "base.json"), [])

    def test_each_way_to_name_the_file(self):
        self.write("a.c", program(ERROR))
        for options, name in (["--write-baseline", "b"], "b"), (["--write-baseline=c"], "c"), \
                             (["--write-baseline"], ".cllint-baseline.json"):
            self.cllint(*options, "a.c", status=0)
            self.cllint("--baseline", name, "a.c", status=0)

    def test_other_files_are_neither_read_nor_replaced(self):
        source = self.write("a.c", program(mended(ERROR)))
        self.refuses("absent.json", ".", "--baseline", "absent.json")
        self.refuses("is not a baseline", ".", "--baseline", self.write("other.json", "{}"))
        self.refuses("version 1, not 2", ".", "--baseline", self.write("new.json", '{"version": 2}'))
        self.refuses("is not replaced", ".", "--baseline", "a.c", "--write-baseline")
        self.assertEqual(source.read_text(), program(mended(ERROR)))


if __name__ == "__main__":
    unittest.main()
