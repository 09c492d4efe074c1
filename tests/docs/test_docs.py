"""The manual's examples give the output that it shows, and its links lead somewhere.

After `<!-- run in FOLDER -->`, a page's blocks work in one scratch copy of that folder, on PoCL.
A block fenced as `json title="NAME"`, in any language, is saved there under that name. In a `console` block each
`$ ` line is run, and the lines after it are its whole output, in which `...` stands for any text or lines.
"""

import os
import re
import shutil
import unittest

from support import BUILD, ROOT, TestCase, run

PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]
PARTS = re.compile(r'^<!-- run in (\S+) -->$|^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.M | re.S)


def pattern_of(shown):
    lines = [r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
             for line in shown.splitlines()]
    return r"\A" + "".join(lines) + r"\Z"


def prose_of(page):
    return PARTS.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Manual(TestCase):
    def run_block(self, block, folder):
        environment = {**self.pocl(), "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "GITHUB_WORKSPACE": str(folder),
                       "CI_PROJECT_DIR": str(folder), "OLD_DRIVER": self.old_driver()["OCL_ICD_VENDORS"]}
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, shown = example.split("\n", 1)
            output = run("bash", "-c", f"exec 2>&1; {command}", cwd=folder, env=environment).stdout
            output = output.replace(f"{folder}/", "").replace("\t", "  ")
            self.assertTrue(re.match(pattern_of(shown), output), f"$ {command}\n{output}")

    def test_examples(self):
        for page in PAGES:
            with self.subTest(page.name):
                folder = None
                for index, (source, language, title, text) in enumerate(PARTS.findall(page.read_text())):
                    if source:
                        folder = shutil.copytree(ROOT / source, self.folder / f"{page.stem}{index}")
                    elif folder and title:
                        self.write(folder / title, text)
                    elif folder and language == "console":
                        self.run_block(text, folder)

    def test_links(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", prose_of(page)):
                with self.subTest(page=page.name, target=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))


if __name__ == "__main__":
    unittest.main()
