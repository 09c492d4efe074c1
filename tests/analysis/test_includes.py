"""Each part of the product includes only the parts above it in the table of docs/architecture.md."""

import re
import unittest

from support import ROOT

PARTS = [name.removeprefix("src/")
         for name in re.findall(r"^\| `((?:src/)?[a-z-]+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)]


def folder_of(part):
    return ROOT / part if part == "rules" else ROOT / "src" / part


class Includes(unittest.TestCase):
    def test_the_table_has_every_part(self):
        self.assertCountEqual(PARTS, ["rules", *(path.name for path in (ROOT / "src").iterdir() if path.is_dir())])

    def test_no_part_includes_a_later_one(self):
        wrong = [f"{path.relative_to(ROOT)} includes {other}/"
                 for index, part in enumerate(PARTS) for path in sorted(folder_of(part).rglob("*.[ch]"))
                 for other in re.findall(r'^#include "([\w-]+)/', path.read_text(), re.M) if other in PARTS[index + 1:]]
        self.assertEqual(wrong, [])


if __name__ == "__main__":
    unittest.main()
