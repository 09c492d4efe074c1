"""The life cycle, malformed messages, stale work and crashes."""

import os
import random
import select
import signal
import unittest
from pathlib import Path

from editing import EVERYTHING, HOST, TestCase, codes, frame

# It keeps the compiler busy until the worker's limit.
ENDLESS = "#define A0 1+\n" + "".join(f"#define A{i + 1} A{i} A{i} A{i} A{i}\n" for i in range(30)) + "#if A30 1\n#endif\n"


class Protocol(TestCase):
    def error(self, response):
        return response["error"]["code"]

    def analyser(self):
        return self.client.family()[1]

    def kill(self, *pids):
        for pid in pids:
            descriptor = os.pidfd_open(pid)
            os.kill(pid, signal.SIGKILL)
            select.select([descriptor], [], [])
            os.close(descriptor)

    def test_the_life_cycle(self):
        client = self.launch("--stdio")
        self.assertEqual(self.error(client.ask("shutdown")), -32002)
        self.assertEqual(client.initialize(self.folder)["serverInfo"]["name"], "cllint")
        self.assertEqual(self.error(client.ask("initialize", {})), -32600)
        client.open(self.host)
        client.findings(self.host)
        self.assertIsNone(client.request("shutdown"))
        self.assertEqual(client.family(), [client.process.pid])
        self.assertEqual(self.error(client.ask("textDocument/hover", self.at(self.host, "&|in"))), -32600)
        client.notify("exit")
        self.assertEqual(client.process.wait(), 0)

    def test_an_exit_with_no_shutdown_is_a_failure(self):
        client = self.start()
        client.notify("exit")
        self.assertEqual(client.process.wait(), 1)

    def test_malformed_messages_get_errors_and_change_nothing(self):
        client = self.start(self.host)
        for data, code in [(frame(b"{"), -32700), (frame(b""), -32700), (frame(b"[" * 100000), -32700),
                           (b"Content-Length: many\r\n\r\n{}", -32700), (b"Content-Type: x\r\n\r\n", -32700),
                           (b"Content-Length: -5\r\n\r\n", -32700), (b"Content-Length: 99999999999\r\n\r\n", -32700),
                           (frame(b"[]"), -32600), (frame(b"7"), -32600), (frame({"method": 7}), -32600),
                           (frame({"method": "shutdown", "id": {}}), -32600)]:
            client.send(data)
            self.assertEqual(self.error(client.response(None)), code, data[:40])
        self.assertEqual(self.error(client.ask("textDocument/rename", {})), -32601)
        document = {"uri": self.host.as_uri()}
        for params in None, {"textDocument": document}, {"textDocument": document, "position": {"line": -1, "character": 0}}:
            self.assertEqual(self.error(client.ask("textDocument/hover", params)), -32602)
        for uri in "untitled:1", "file:///no/such.c", "%":
            self.assertIsNone(client.request("textDocument/hover", {"textDocument": {"uri": uri}, "position": EVERYTHING["end"]}))
        client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": ""}, {"range": 1, "text": ""}]})
        client.notify("$/unknown")
        message = frame({"id": "é", "method": "textDocument/hover", "params": self.at(self.host, "&|in")})
        for byte in b"content-type: application/vscode-jsonrpc; charset=utf-8\r\n" + message.replace(b"Content-L", b"content-l"):
            client.send(bytes([byte]))
        self.assertIn("argument 0", client.response("é")["result"]["contents"]["value"])

    def test_no_mangled_message_goes_unanswered_or_ends_the_server(self):
        chance = random.Random(1)
        odd = [None, True, -1, 1e300, 0.5, "", "file:///", [], [[]], [1], {}, {"uri": 1}]

        def mangled(value):
            if chance.random() < 0.12:
                return chance.choice(odd)
            if isinstance(value, dict):
                return {key: mangled(item) for key, item in value.items()}
            return [mangled(item) for item in value] if isinstance(value, list) else value

        client = self.start(self.host)
        params = {**self.at(self.host, "&|in"), "range": EVERYTHING, "title": "", "data": {"uri": self.kernel.as_uri()},
                  "context": {"only": ["quickfix"]}, "contentChanges": [{"range": EVERYTHING, "text": HOST}],
                  "event": {"added": [], "removed": [{"uri": "file:///none"}]}, "id": 1}
        params["textDocument"].update(text=HOST, version=1)
        for _ in range(300):
            client.notify(chance.choice(["textDocument/didOpen", "textDocument/didChange", "textDocument/didClose",
                                         "workspace/didChangeWorkspaceFolders", "$/cancelRequest"]), mangled(params))
            method = chance.choice(["hover", "definition", "references", "completion", "inlayHint", "codeAction", None])
            response = client.ask(f"textDocument/{method}" if method else "codeAction/resolve", mangled(params))
            self.assertEqual(response.get("error", {}).get("code", -32602), -32602)

    def test_a_zero_in_the_text_shifts_nothing(self):
        client = self.start()
        client.open(self.host, HOST.replace("    float gain", "\0   float gain"))
        client.replace(self.host, "sizeof(count)", "sizeof(&count)")
        self.assertEqual(codes(client.findings(self.host)), ["arg-size"])

    def test_a_new_edit_ends_stale_work_and_waiting_requests(self):
        client = self.start(self.host, capabilities={"window": {"workDoneProgress": True}})
        self.assertEqual([params["value"]["kind"] for params in self.told("$/progress") if params["value"]["kind"] != "report"],
                         ["begin", "end"])
        analyser = self.analyser()
        client.splice(self.host, 0, 0, ENDLESS)
        for identifier in "cancelled", "outdated":
            client.send(frame({"id": identifier, "method": "textDocument/hover", "params": self.at(self.host, "&|in")}))
        client.notify("$/cancelRequest", {"id": "cancelled"})
        self.assertEqual(self.error(client.response("cancelled")), -32800)
        client.ask("a turn/in which the check begins")
        client.replace(self.host, ENDLESS, "")
        self.assertEqual(self.error(client.response("outdated")), -32801)
        self.assertEqual(client.findings(self.host), [])
        self.assertFalse(Path(f"/proc/{analyser}").exists())
        self.assertEqual([params["version"] for params in self.told("textDocument/publishDiagnostics")], [1, 3])

    def test_the_death_of_a_worker_or_of_the_analyser_is_survived(self):
        client = self.start(self.host)
        client.splice(self.host, 0, 0, f"// {self.folder}\n")
        client.findings(self.host)
        self.assertGreater(len(client.family()), 2)
        self.kill(*client.family()[2:])
        client.replace(self.host, "sizeof(count)", "sizeof(&count)")
        self.assertEqual(codes(client.findings(self.host)), ["arg-size"])
        self.kill(self.analyser())
        client.replace(self.host, "sizeof(&count)", "sizeof(count)")
        self.assertEqual(client.findings(self.host), [])
        self.assertIn("argument 0", self.hover(self.host, "&|in"))
        self.assertEqual(self.told("window/showMessage"), [])

    def test_a_check_that_crashes_twice_fails_its_requests_and_the_next_edit_is_checked(self):
        client = self.start(self.host)
        client.splice(self.host, 0, 0, ENDLESS)
        client.send(frame({"id": "lost", "method": "textDocument/hover", "params": self.at(self.host, "&|in")}))
        for _ in range(2):
            for _ in range(3):
                client.ask("a turn/in which the check begins")
            self.kill(self.analyser())
        self.assertEqual(self.error(client.response("lost")), -32603)
        self.assertIn("crashed", self.told("window/showMessage")[0]["message"])
        client.replace(self.host, ENDLESS, "")
        self.assertEqual(client.findings(self.host), [])

    def test_a_file_that_defeats_the_parser_costs_only_its_own_findings(self):
        other = self.write("other.c", HOST.replace("sizeof(count)", "sizeof(&count)"))
        client = self.start(self.host)
        client.splice(self.host, 0, 0, "int x = " + "-" * 400000 + "1;\n")
        client.findings(self.host)
        self.assertIn("could not read brighten.c", self.told("window/showMessage")[0]["message"])
        self.assertEqual(codes(client.shown(other)), ["arg-size"])

    def test_an_editor_that_does_not_read_is_still_heard(self):
        client = self.start(self.host)
        client.send(b"".join(frame({"id": -i, "method": "unknown"}) for i in range(20000)))
        self.assertIn("argument 0", self.hover(self.host, "&|in"))

    def test_the_analyser_is_renewed_so_that_memory_stays_flat(self):
        self.host.unlink()
        self.kernel.unlink()
        notes = self.write("notes.c", "")
        client = self.start(notes)
        analyser = self.analyser()
        for _ in range(501):
            client.time_edit(notes, 0, 0, " ")
        self.assertNotIn(analyser, client.family())


if __name__ == "__main__":
    unittest.main()
