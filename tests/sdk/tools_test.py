"""The tools speak of a CSL program in its own terms: tasks, queues and the compass."""

import json
import shutil

from harness import HERE, SdkCase

HANGS = HERE.parent / "languages/csl/programs/hangs"
GATHER = """
    runner.launch("gather")
    runner.memcpy_h2d(1, ramp, 0, 0, 3, 2, 4, streaming=True)
    read_x()"""


class HostAndTasks(SdkCase):
    def break_kernel(self, old, new):
        path = self.folder / "pe.csl"
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))

    def test_the_task_that_would_free_the_host_is_never_activated(self):
        self.break_kernel(", .activate = done_id", "")
        said = self.host(GATHER, code=3).stderr
        self.assert_says(said, "cause: PE (0, 0) will not call `unblock_cmd_stream`: "
                         "task `done` was never activated", "the same goes for")
        self.assertEqual(said.count("cause:"), 1)

    def test_that_task_is_blocked(self):
        self.break_kernel("comptime {", "comptime { @block(done_id);")
        self.assert_says(self.host(GATHER, code=3).stderr, "task `done` is active, but is blocked")

    def test_a_posted_receive_is_no_error_and_no_cause(self):
        self.break_kernel("done() void { system.unblock_cmd_stream(); }", "done() void {}")
        self.break_kernel("done_id });", "done_id }); system.unblock_cmd_stream();")
        self.assertNotIn("deadlock", self.host('runner.launch("gather"); read_x()').stderr)
        script = 'runner.launch("gather"); runner.launch("forget"); read_x()'
        said = self.host(script, code=3).stderr
        self.assert_says(said, "cause: `forget`", "also waiting: ")
        self.assertEqual(said.count("cause:"), 1)


class Views(SdkCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(HANGS, self.folder, dirs_exist_ok=True)

    def test_the_state_has_tasks_queues_and_microthreads(self):
        said = self.weft("run", "blocked_data_task.csl", "--at", "10000", code=3).stdout
        self.assert_says(said, "on microthread 2, to send on color 3 (output queue 2)",
                         "task `take` has wavelets on color 3 (input queue 2), but is blocked",
                         "color 3 from NORTH holds", "input queue 2 of color 3 holds")
        self.assertNotIn("socket", said)

    def test_the_profile_has_row_0_on_top_and_hops_by_the_compass(self):
        said = self.weft("run", "left_over.csl", "--profile").stdout
        self.assert_says(said, "(0, 0) at the top left", "one hop SOUTH", "(between tasks)")
        top, bottom = said.partition("9 is 6\n")[2].splitlines()[:2]
        self.assertEqual((top.split()[-1], bottom.split()[-1]), ("9", "0"))

    def test_the_trace_names_microthreads(self):
        self.weft("run", "left_over.csl", "--trace", "trace.json")
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        self.assertIn("PE (0, 1) [microthread 2]",
                      [event["args"]["name"] for event in events if event["name"] == "thread_name"])

    def test_the_picture_of_routes_points_south(self):
        self.weft("check", "no_route.csl", "--routes", "routes.svg")
        picture = (self.folder / "routes.svg").read_text()
        self.assert_says(picture, "[RAMP → SOUTH]", "rotate(90)")
        self.assertNotIn("rotate(270)", picture)
