"""Each output format: its shape, its column unit and its escaping."""

import json
import re
import unittest
from urllib.parse import unquote

from cli import ADVICE, ERROR, FIRST_LINE, SECOND_ADVICE, SECOND_ERROR, WARNING, TestCase, mended, program

# Before the finding: 2 characters that are 6 bytes, 3 UTF-16 units and 3 terminal cells.
WIDE = "/* é😀 */ " + ERROR
COLUMN = 4 + WIDE.index("sizeof") + 1  # in characters
ODD_NAME = 'a b,c:%"\n\x1b[31m.c'


class Text(TestCase):
    def test_a_finding_in_full(self):
        self.write("src/a.c", program(ERROR))
        lines = self.cllint(".").stdout.splitlines()
        self.assertRegex(lines[0], r"^error\[arg-size\]: ")
        self.assertEqual(lines[1:4], ["  --> src/a.c:6:41", "   |", " 6 |     " + ERROR])
        self.assertEqual(lines[4].index("^" * len("sizeof(&n)")), lines[3].index("sizeof"))
        self.assertEqual(lines[-4:-1], [" 6 -     " + ERROR, " 6 +     " + mended(ERROR), ""])
        self.assertRegex(lines[-1], r"^1 error, 1 fixable with --fix\. Read 1 file; checked 1 of 1 argument")

    def test_carets_stand_under_their_code(self):
        for statement, extra_cells in (WIDE, 1), ("\t" + ERROR, 0), (" " * 5000 + ERROR + " " * 5000, 0):
            self.write("a.c", program(statement))
            lines = self.cllint("a.c").stdout.splitlines()
            self.assertEqual(lines[4].index("^"), lines[3].index("sizeof") + extra_cells)
            self.assertLess(max(map(len, lines)), 250)

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        self.write("a.c", program(ERROR))
        plain = self.cllint("a.c").stdout
        self.write("a.c", "\ufeff" + program(ERROR).replace("\n", "\r\n"))
        self.assertEqual(self.cllint("a.c").stdout, plain)

    def test_escape_sequences_are_spelt_out(self):
        self.write(ODD_NAME, program(ERROR + " // \x1b]0;title\x07 \u202e @").encode().replace(b"@", b"\xe9"))
        for name in "text", "gcc", "github":
            result = self.cllint(".", "--format", name, "--verbose")
            self.assertNotRegex(result.stdout + result.stderr, "[\x1b\x07\u202e\ufffd]")
        self.assertIn(r"// \x1b]0;title\x07 \u202e \xe9", self.cllint(".").stdout)

    def test_advice_is_cut_to_a_few_examples_after_the_rest(self):
        self.write("a.c", program(*[SECOND_ADVICE] * 10, ERROR))
        text = self.cllint("a.c").stdout
        self.assertEqual(re.findall(r"^(error|advice|also)\b", text, re.M), ["error", "advice", "also", "also"])
        self.assertIn("and 7 more of info-buffer; --all-advice shows all 10", text)
        for options in ["--all-advice"], ["--fail-on", "advice"]:
            self.assertEqual(self.cllint("a.c", *options).stdout.count("advice[info-buffer]"), 10)
        self.assertEqual(len(self.rules("a.c")), 11)

    def test_the_summary_owns_up_to_gaps(self):
        self.write("a.c", '#include "absent.h"\n' + program(mended(ERROR).replace("kernel", "other")))
        self.write("plain.c", "int one(void) { return 1; }\n")
        self.assertEqual(self.cllint(".", status=0).stdout,
                         "No findings. Read 1 file (1 in part), passed over 1 with no OpenCL; "
                         "checked 0 of 1 argument. The largest gap (1) is kernels that could not be identified: "
                         "use cldiag --run. --verbose lists the gaps.\n")
        text = self.cllint(".", "--verbose").stdout
        self.assertRegex(text, r"read in part:\n- a.c:1:\d+: .*absent.h.*-I")
        self.assertRegex(text, r"Arguments that were not checked:\n- a.c:7:\d+: \w")


class ForPrograms(TestCase):
    def document(self, name, *paths, **options):
        return json.loads(self.cllint("--format", name, *paths, **options).stdout)

    def test_json_counts_bytes_and_its_edits_apply(self):
        source = self.write(ODD_NAME, program(WIDE)).read_bytes()
        report = self.report(".")
        [d] = report["diagnostics"]
        self.assertEqual((report["version"], d["severity"], d["file"], d["line"], d["column"]),
                         (1, "error", ODD_NAME, FIRST_LINE, COLUMN + 4))
        for edit in reversed(d["fixes"][0]["edits"]):
            source = source[:edit["offset"]] + edit["text"].encode() + source[edit["offset"] + edit["length"]:]
        self.assertEqual(source.decode(), mended(program(WIDE)))
        self.assertEqual([report["coverage"][key] for key in ("files", "files_incomplete", "arg_sites")], [1, 0, 1])

    def test_paths_are_relative(self):
        path = self.write("src/a.c", program(ERROR))
        (self.folder / "build").mkdir()
        self.assertEqual(self.report(path)["diagnostics"][0]["file"], "src/a.c")
        self.assertEqual(self.report(path, cwd=self.folder / "build")["diagnostics"][0]["file"], "../src/a.c")

    def test_sarif_counts_utf16_units(self):
        self.write(ODD_NAME, program(WIDE, ADVICE))
        [run] = self.document("sarif", ".")["runs"]
        error, advice = run["results"]
        self.assertEqual((error["level"], advice["level"]), ("error", "note"))
        for result in error, advice:
            self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
        place = error["locations"][0]["physicalLocation"]
        self.assertRegex(place["artifactLocation"]["uri"], r"^[\w.%]+$")
        self.assertEqual(unquote(place["artifactLocation"]["uri"]), ODD_NAME)
        self.assertEqual(place["region"], {"startLine": FIRST_LINE, "startColumn": COLUMN + 1,
                                           "endLine": FIRST_LINE, "endColumn": COLUMN + 1 + len("sizeof(&n)")})
        line = ("    " + WIDE).encode("utf-16-le")
        for change in reversed(error["fixes"][0]["artifactChanges"][0]["replacements"]):
            begin, end = (2 * change["deletedRegion"][key] - 2 for key in ("startColumn", "endColumn"))
            line = line[:begin] + change["insertedContent"]["text"].encode("utf-16-le") + line[end:]
        self.assertEqual(line.decode("utf-16-le"), "    " + mended(WIDE))

    def test_sarif_relates_the_other_half(self):
        self.write("a.c", program("cl_mem m = clCreateBuffer(context, 0, 4, 0, &status);",
                                  "clReleaseMemObject(m);", "clReleaseMemObject(m);"))
        [result] = self.document("sarif", "a.c", "--select", "over-release")["runs"][0]["results"]
        self.assertIn(FIRST_LINE + 1, [r["physicalLocation"]["region"]["startLine"] for r in result["relatedLocations"]])

    def test_fingerprints_differ_and_survive_a_move(self):
        found = []
        for folder, padding in ("one", ""), ("two", "\n\n"):
            self.write(f"{folder}/a.c", padding + program(SECOND_ADVICE, SECOND_ADVICE, ERROR))
            issues = self.document("gitlab", ".", cwd=self.folder / folder)
            results = self.document("sarif", ".", cwd=self.folder / folder)["runs"][0]["results"]
            found.append([issue["fingerprint"] for issue in issues])
            self.assertEqual(found[-1], [result["partialFingerprints"]["cllint/v1"] for result in results])
        self.assertEqual(found[0], found[1])
        self.assertEqual(len(set(found[0])), 3)

    def test_gitlab(self):
        self.write("src/a.c", program(ERROR, WARNING, ADVICE))
        issues = self.document("gitlab", ".", cwd=self.folder / "src", env={"CI_PROJECT_DIR": str(self.folder)})
        self.assertEqual([(i["severity"], i["location"]["path"], i["location"]["lines"]["begin"]) for i in issues],
                         [("critical", "src/a.c", 6), ("major", "src/a.c", 7), ("info", "src/a.c", 8)])

    def test_github_counts_characters_and_keeps_to_one_line(self):
        self.write('a b,c:%\n::stop-commands::.c', program(WIDE))
        result = self.cllint("--format", "github", ".", status=1, env={"GITHUB_WORKSPACE": str(self.folder)})
        [line] = result.stdout.splitlines()
        self.assertEqual(line.split("::")[1], "error file=a b%2Cc%3A%25%0A%3A%3Astop-commands%3A%3A.c,line=6,endLine=6,"
                                              f"col={COLUMN},endColumn={COLUMN + 9},title=arg-size")
        self.assertIn("Read 1 file", result.stderr)

    def test_gcc(self):
        self.write("a.c", program(WIDE, SECOND_ERROR, ADVICE))
        self.assertRegex(self.cllint("--format", "gcc", "a.c").stdout,
                         rf"^a.c:6:{COLUMN + 4}: error: .+ \[arg-size\]\na.c:15:48: note: the parameter is declared here\n"
                         r"a.c:7:41: error: .+\na.c:15:55: note: .+\na.c:8:5: note: .+\]\n$")


if __name__ == "__main__":
    unittest.main()
