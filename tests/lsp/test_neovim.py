"""The main features in a headless Neovim, with the settings that the manual gives where it is new enough for them."""

import json
import os
import re
import unittest
from pathlib import Path

from editing import TestCase
from support import ASAN_OPTIONS, BUILD, ROOT, run


class Neovim(TestCase):
    def test_a_session(self):
        home = self.folder.parent
        settings = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1]
        self.write(".cllint.json", "{}")
        result = run("nvim", "--headless", "--clean", "-n", "-c", "lua dofile(vim.env.SCRIPT)", cwd=self.folder, input="", env={
            "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "SCRIPT": str(Path(__file__).with_name("neovim.lua").resolve()),
            "SETTINGS": str(self.write("../settings.lua", settings)), "SEEN": str(home / "seen.json"),
            "XDG_STATE_HOME": str(home), "XDG_DATA_HOME": str(home), "ASAN_OPTIONS": ASAN_OPTIONS})
        seen = json.loads((home / "seen.json").read_text())
        self.assertNotIn("failure", seen, result.stderr)
        self.assertRegex(seen.pop("hover"), "argument 2 of 'brighten': `?float gain")
        self.assertIn(seen.pop("hint", None), ["3: int count", None])  # they came with Neovim 0.10
        self.assertEqual(seen, {
            "after_typing": [["arg-size", "sizeof(&count)"]],
            "after_fixing": "check(clSetKernelArg(kernel, 3, /* é😀 */ sizeof(count), &count));",
            "definition": ["brighten.cl", "gain"],
            "after_editing_the_kernel": [["arg-type", "&gain"]]})


if __name__ == "__main__":
    unittest.main()
