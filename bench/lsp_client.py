"""A small editor that speaks the Language Server Protocol, for the tests and the benchmark."""

from __future__ import annotations

import contextlib
import json
import os
import select
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Sequence

Json = Any
PATIENCE = 120  # seconds; only a server that hangs uses them up


def frame(message: Json) -> bytes:
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Client:
    def __init__(self, command: Sequence[object], **options: Any) -> None:
        self.errors = tempfile.TemporaryFile()
        self.process = subprocess.Popen([str(word) for word in command], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self.errors, **options)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.unread = b""
        self.last_id = 0
        self.encoding = "utf-16"
        self.heard: list[Json] = []
        self.published: dict[str, Json] = {}
        self.texts: dict[Path, str] = {}
        self.versions: dict[Path, int] = {}

    def send(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def notify(self, method: str, params: Json = None) -> None:
        self.send(frame({"method": method, "params": params}))

    def read_more(self) -> None:
        assert select.select([self.output], [], [], PATIENCE)[0], "the server says nothing"
        data = os.read(self.output.fileno(), 1 << 20)
        assert data, "the server has gone"
        self.unread += data

    def receive(self) -> Json:
        while b"\r\n\r\n" not in self.unread:
            self.read_more()
        header, self.unread = self.unread.split(b"\r\n\r\n", 1)
        length = int(header.split(b":")[1])
        while len(self.unread) < length:
            self.read_more()
        message, self.unread = json.loads(self.unread[:length].decode()), self.unread[length:]
        self.heard.append(message)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        elif "method" in message and "id" in message:
            self.send(frame({"id": message["id"], "result": None}))
        return message

    def wait_until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self.receive()

    def response(self, identifier: Json) -> Json:
        while True:
            message = self.receive()
            if "method" not in message and message["id"] == identifier:
                return message

    def ask(self, method: str, params: Json = None) -> Json:
        self.last_id += 1
        self.send(frame({"id": self.last_id, "method": method, "params": params}))
        return self.response(self.last_id)

    def request(self, method: str, params: Json = None) -> Json:
        response = self.ask(method, params)
        assert "error" not in response, response
        return response["result"]

    def initialize(self, *folders: Path, capabilities: Json = None) -> Json:
        result = self.request("initialize", {
            "processId": os.getpid(), "capabilities": capabilities or {},
            "rootUri": folders[0].as_uri() if folders else None,
            "workspaceFolders": [{"uri": folder.as_uri(), "name": folder.name} for folder in folders] or None})
        self.encoding = result["capabilities"].get("positionEncoding", "utf-16")
        self.notify("initialized", {})
        return result

    def stop(self) -> str:
        """Gives what the server wrote to standard error."""
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        with self.errors:
            self.errors.seek(0)
            return self.errors.read().decode(errors="replace")

    def text(self, path: Path) -> str:
        return self.texts[path] if path in self.texts else path.read_bytes().decode("utf-8-sig", errors="replace")

    def width(self, text: str) -> int:
        return len(text.encode()) if self.encoding == "utf-8" else len(text.encode("utf-16-le")) // 2

    def position(self, path: Path, offset: int) -> Json:
        before = self.text(path)[:offset]
        return {"line": before.count("\n"), "character": self.width(before.rpartition("\n")[2])}

    def offset(self, path: Path, position: Json) -> int:
        lines = self.text(path).split("\n")
        line = lines[position["line"]]
        column = next(i for i in range(len(line) + 1) if self.width(line[:i]) == position["character"])
        return sum(len(earlier) + 1 for earlier in lines[:position["line"]]) + column

    def open(self, path: Path, text: str | None = None) -> None:
        self.texts[path] = self.text(path) if text is None else text
        self.versions[path] = self.versions.get(path, 0) + 1
        self.notify("textDocument/didOpen", {"textDocument": {
            "uri": path.as_uri(), "languageId": path.suffix[1:], "version": self.versions[path], "text": self.texts[path]}})

    def close(self, path: Path) -> None:
        del self.texts[path]
        self.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def splice(self, path: Path, begin: int, end: int, text: str, **more: Json) -> None:
        change = {"range": {"start": self.position(path, begin), "end": self.position(path, end)}, "text": text}
        self.texts[path] = self.texts[path][:begin] + text + self.texts[path][end:]
        self.versions[path] += 1
        self.notify("textDocument/didChange", {"textDocument": {"uri": path.as_uri(), "version": self.versions[path]},
                                               "contentChanges": [change], **more})

    def replace(self, path: Path, old: str, new: str) -> None:
        begin = self.texts[path].index(old)
        self.splice(path, begin, begin + len(old), new)

    def shown(self, path: Path) -> Json:
        return self.published.get(path.as_uri(), {}).get("diagnostics", [])

    def findings(self, path: Path) -> Json:
        """Waits for those of an open document's latest text."""
        self.wait_until(lambda: self.published.get(path.as_uri(), {}).get("version") == self.versions[path])
        return self.shown(path)

    def family(self) -> list[int]:
        """The server's process, and all below it."""
        found = [self.process.pid]
        for pid in found:
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                with contextlib.suppress(OSError):  # a thread may end meanwhile
                    found += map(int, children.read_text().split())
        return found

    def time_edit(self, path: Path, begin: int, end: int, text: str, **more: Json) -> float:
        began = time.perf_counter()
        self.splice(path, begin, end, text, **more)
        self.findings(path)
        return time.perf_counter() - began
