"""What `weft serve` refuses or stops. After each, it must still run a program."""

import json
import os
import subprocess
import time
import unittest
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

from harness import InScratchFolder

MAX_REQUEST_BYTES = 1 << 20
ENDLESS = "i32 n; main { forever n += 1; }"


def submission(
    kernel: str = "main { }", side: int = 1, experiment: str = "", parameters: str = ""
) -> str:
    fields = [
        "test.toml", f'format = 1\nlayout = "test.paint"\n{experiment}', parameters,
        "test.paint", f"code(rect(0 0 {side} {side}) 'test [])", "test.w", kernel,
    ]
    return "".join(field + "\0" for field in fields)


class Server(InScratchFolder):
    def setUp(self) -> None:
        super().setUp()
        self.port = self.serve()

    def tearDown(self) -> None:
        self.assertEqual(self.run_program(submission())["status"], "finished")

    def send(
        self, method: str, path: str, body: str | None = None, **headers: str | None
    ) -> HTTPConnection:
        connection = self.enterContext(closing(HTTPConnection("127.0.0.1", self.port, timeout=100)))
        headers.setdefault("Origin", f"http://127.0.0.1:{self.port}")
        connection.request(method, path, body, {k: v for k, v in headers.items() if v})
        return connection

    def status(self, *request: str, **headers: str | None) -> int:
        return self.send(*request, **headers).getresponse().status

    def run_program(self, body: str) -> Any:
        return json.load(self.send("POST", "/run", body).getresponse())["report"]

    def refusal(self, body: str) -> Any:
        return self.run_program(body)["diagnostics"][0]["code"]

    def await_runs(self, count: int) -> None:
        children = ["pgrep", "--count", "--parent", str(self.server.pid)]
        deadline = time.monotonic() + 30
        while int(subprocess.run(children, capture_output=True).stdout) != count:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_only_its_own_page_is_answered(self) -> None:
        self.assertEqual(self.status("GET", "/", Origin=None), 200)
        self.assertEqual(self.status("GET", "/", Host="other.example", Origin=None), 403)
        for origin in ["http://other.example", "http://127.0.0.1:1", "null", None]:
            self.assertEqual(self.status("POST", "/run", submission(), Origin=origin), 403)

    def test_only_bundled_files_are_served(self) -> None:
        self.assertEqual(self.status("GET", "/bundled/kernels/jacobi.w"), 200)
        for path in ["/pair.paint", "/../programs/pair.paint", "/bundled/../pair.paint"]:
            self.assertEqual(self.status("GET", path), 404)

    def test_a_program_reads_no_file_of_the_host(self) -> None:
        (self.folder / "helper.w").write_text("sp x;")
        (self.folder / "values.csv").write_text("1\n")
        for name in ["helper", "../programs/helper", self.folder / "helper"]:
            kernel = f'import "{name}"; main {{ }}'
            self.assertEqual(self.refusal(submission(kernel)), "source-not-found")
        for lines in ['[inputs]\nx = "values.csv"', '[expect]\nx = "values.csv"',
                      'machine = "values.csv"']:
            body = submission("sp x; main { }", experiment=lines)
            self.assertEqual(self.refusal(body), "outside-playground")

    def test_a_program_writes_no_file(self) -> None:
        body = submission("sp x; main { }", experiment='[outputs]\nx = "x.npy"')
        self.assertEqual(self.run_program(body)["status"], "finished")
        self.assertFalse((self.folder / "x.npy").exists())

    def test_the_size_of_a_request(self) -> None:
        padding = MAX_REQUEST_BYTES - len(submission())
        for extra, status in [(0, 200), (1, 413)]:
            body = submission(parameters=" " * (padding + extra))
            self.assertEqual(self.status("POST", "/run", body), status)

    def test_a_malformed_submission(self) -> None:
        self.assertEqual(self.refusal("nonsense"), "bad-submission")
        self.assertEqual(self.refusal(submission(parameters="W")), "bad-submission")

    def test_an_endless_program_stops_at_the_cycle_limit(self) -> None:
        report = self.run_program(submission(ENDLESS, experiment="max_cycles = 1000001"))
        self.assertEqual((report["status"], report["cycles"]), ("cycle-limit", 1_000_000))

    def test_a_program_may_take_every_cycle_up_to_the_limit(self) -> None:
        def run(passes: int, padding: int) -> tuple[str, int]:
            loop = f"forall k in [0, {passes}) {{ n = k; if (n < 0) n = 1; }}"
            report = self.run_program(submission(f"i32 n; main {{ {loop} {'n = 1; ' * padding} }}"))
            return report["status"], report["cycles"]

        start = run(1000, 0)[1]
        more, padding = divmod(1_000_000 - start, run(1001, 0)[1] - start)
        self.assertEqual(run(1000 + more, padding), ("finished", 1_000_000))
        self.assertEqual(run(1000 + more, padding + 1), ("cycle-limit", 1_000_000))

    @unittest.skipUnless(os.environ.get("WEFT_FULL") == "1", "needs WEFT_FULL=1")
    def test_a_fabric_that_fits_in_a_run(self) -> None:
        report = self.run_program(submission("sp x[8000]; main { }", 170))
        self.assertEqual(report["status"], "finished")

    def test_a_fabric_too_large_for_a_run(self) -> None:
        self.assertEqual(self.refusal(submission("sp x[8000]; main { }", 300)), "fabric-memory")

    def test_two_runs_at_once_and_hanging_up_cancels_them(self) -> None:
        slow = [self.send("POST", "/run", submission(ENDLESS, 300)) for _ in range(2)]
        self.await_runs(2)
        self.assertEqual(self.status("POST", "/run", submission()), 429)
        for connection in slow:
            connection.close()
        self.await_runs(0)

    def test_a_slow_run_is_stopped(self) -> None:
        patient, self.port = self.port, self.serve("--max-seconds", "1")
        answer = self.send("POST", "/run", submission(ENDLESS, 300)).getresponse()
        self.assertIn(b"stopped after 1 s", answer.read())
        self.assertEqual(self.status("GET", "/"), 200)
        self.port = patient

    def test_the_time_of_a_run_is_at_most_a_day(self) -> None:
        self.port = self.serve("--max-seconds", "86400")
        self.assertIn("to 86,400", self.weft("serve", "--max-seconds", 86_401, code=2).stderr)

    def test_a_source_that_is_not_text_does_not_keep_its_neighbors_from_opening(self) -> None:
        (self.folder / "old.w").write_bytes(b"// caf\xe9\n")
        self.port = self.serve("pair.paint")
        self.assertIn(b"producer.w", self.send("GET", "/").getresponse().read())

    def test_a_port_that_is_taken(self) -> None:
        report = self.report("serve", "--port", self.port, code=2)
        self.assertEqual(report["diagnostics"][0]["code"], "cannot-serve")


if __name__ == "__main__":
    unittest.main()
