"""A right program in two files, and a test case that edits it through `cllint --lsp`."""

import os
import re
import sys

import support
from support import ASAN_OPTIONS, BUILD, CLLINT, ROOT

sys.path.append(str(ROOT / "bench"))
from lsp_client import Client, frame  # noqa: E402

KERNEL = (ROOT / "examples/brighten.cl").read_text()
FAULTY_HOST = (ROOT / "examples/brighten.c").read_text()
HOST = FAULTY_HOST.replace("int gain", "float gain").replace("sizeof(&count)", "sizeof(count)").replace("CL_FALSE", "CL_TRUE")
EVERYTHING = {"start": {"line": 0, "character": 0}, "end": {"line": 2**31 - 1, "character": 0}}
# ASan says this of a worker that ends on a full stack.
DEEP_STACK = re.compile(r"==\d+==WARNING: ASan is ignoring requested __asan_handle_no_return.*\n.*\n.*\n")


def codes(diagnostics):
    return sorted(diagnostic["code"] for diagnostic in diagnostics)


class TestCase(support.TestCase):
    def setUp(self):
        super().setUp()
        self.folder /= "my project é"
        self.host, self.kernel = self.write("brighten.c", HOST), self.write("brighten.cl", KERNEL)

    def launch(self, *options):
        self.client = Client([CLLINT, "--lsp", *options], cwd="/", env={
            **os.environ, "XDG_CACHE_HOME": str(BUILD / "test-cache"), "ASAN_OPTIONS": ASAN_OPTIONS})
        self.addCleanup(lambda client=self.client: self.assertEqual(DEEP_STACK.sub("", client.stop()), ""))
        return self.client

    def start(self, *paths, options=(), capabilities=None):
        """A server for the folder, with these files open and checked."""
        client = self.launch(*options)
        client.initialize(self.folder, capabilities=capabilities)
        for path in paths:
            client.open(path)
        for path in paths:
            client.findings(path)
        return client

    def at(self, path, marked):
        """The place of "|" in a piece of the file."""
        offset = self.client.text(path).index(marked.replace("|", "")) + marked.index("|")
        return {"textDocument": {"uri": path.as_uri()}, "position": self.client.position(path, offset)}

    def quote(self, path, span):
        return self.client.text(path)[self.client.offset(path, span["start"]):self.client.offset(path, span["end"])]

    def path_of(self, uri):
        return next(path for path in [*self.client.texts, *self.folder.parent.rglob("*")] if path.as_uri() == uri)

    def quotes(self, locations):
        return [(self.path_of(place["uri"]).name, self.quote(self.path_of(place["uri"]), place["range"]))
                for place in locations]

    def hints(self, path):
        """Each label, with the word that follows it."""
        hints = self.client.request("textDocument/inlayHint", {"textDocument": {"uri": path.as_uri()}, "range": EVERYTHING})
        return [(hint["label"], re.match(r"&?[\w.]+", self.client.text(path)[self.client.offset(path, hint["position"]):])[0])
                for hint in hints]

    def hover(self, path, marked):
        answer = self.client.request("textDocument/hover", self.at(path, marked))
        return answer and answer["contents"]["value"]

    def told(self, method):
        return [message["params"] for message in self.client.heard if message.get("method") == method]
