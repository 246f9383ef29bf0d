"""Every call of the host's package."""

import json
from pathlib import Path

import numpy as np
from cerebras.sdk import sdk_utils
from cerebras.sdk.debug.debug_util import debug_util
from cerebras.sdk.runtime import runtime_utils
from cerebras.sdk.runtime.sdkruntimepybind import MemcpyDataType, MemcpyOrder, SdkRuntime

assert json.loads(Path("out/out.json").read_text())["params"]["width"] == "2"
HOW = {"streaming": False, "data_type": MemcpyDataType.MEMCPY_32BIT,
       "order": MemcpyOrder.ROW_MAJOR, "nonblock": False}
runner = SdkRuntime("out", suppress_simfab_trace=True)
x, small = runner.get_id("x"), runner.get_id("small")
runner.load()
runner.run()


def read(**how):
    values = np.zeros(8, np.float32)
    runner.memcpy_d2h(values, x, 0, 0, 2, 2, 2, **HOW | how)
    return values.tolist()


ramp = np.arange(8, dtype=np.float32)
runner.memcpy_h2d_rowbcast(x, ramp[:4], 0, 0, 2, 2, 2, **HOW)
assert read() == [0, 1, 0, 1, 2, 3, 2, 3]
runner.memcpy_h2d_colbcast(x, ramp[:4], 0, 0, 2, 2, 2, **HOW)
assert read() == [0, 1, 2, 3, 0, 1, 2, 3]
runner.memcpy_h2d_stride(x, ramp[6:], 0, 0, 2, 2, 2, 2, 2, **HOW)
assert read()[:4] == [6, 7, 2, 3]

ports = "{ A[j=0:1][i=0:3] -> [PE[i//2, j] -> index[i%2]] }"
*box, words = runtime_utils.convert_input_tensor(ports, ramp.reshape(2, 4))
runner.memcpy_h2d(x, words, *box, **HOW)
assert read(order=MemcpyOrder.COL_MAJOR) == [0, 4, 2, 6, 1, 5, 3, 7]
task = runner.launch("scale", 2.0, nonblock=True)
runner.task_wait(task)
assert runner.is_task_done(task)
runner.call("scale", [np.float32(0.5).view(np.uint32)], nonblock=False)
*box, words = runtime_utils.prepare_output_tensor(ports, np.float32)
runner.memcpy_d2h(words, x, *box, **HOW)
assert runtime_utils.format_output_tensor(ports, np.float32, words).ravel().tolist() == list(ramp)

halves, short = np.zeros(2, np.uint32), HOW | {"data_type": MemcpyDataType.MEMCPY_16BIT}
runner.memcpy_h2d(small, sdk_utils.input_array_to_u32(np.array([5, 6], np.uint16), 0, 2),
                  0, 0, 1, 1, 2, **short)
runner.memcpy_d2h(halves, small, 0, 0, 1, 1, 2, **short)
assert sdk_utils.memcpy_view(halves, np.uint16).tolist() == [5, 6]
assert runtime_utils.output_array_from_u32(halves, np.uint16).tolist() == [5, 6]
assert sdk_utils.calculate_cycles(np.array([3, 9 << 16, 0], np.uint32).view(np.float32)) == 6

echoed = np.zeros(8, np.float32)
runner.memcpy_launch(0, [runner.get_id("echo")], nonblock=False)
runner.memcpy_h2d(2, ramp, 0, 0, 2, 2, 2, **HOW | {"streaming": True})
runner.memcpy_d2h(echoed, 3, 0, 0, 2, 2, 2, **HOW | {"streaming": True})
assert echoed.tolist() == list(2 * ramp)
assert tuple(runner.coord_logical_to_physical((1, 0))) == (5, 1)
runner.dump_core("memory.cs1")
runner.stop()

assert runner.read_symbol(1, 0, "x", np.float32).tolist() == [2, 3]
debugger = debug_util("out")
assert debugger.get_symbol(5, 1, "x", np.float32).tolist() == [2, 3]
assert debugger.get_symbol_rect(((4, 1), (2, 2)), "x", np.float32).sum() == 28
assert debugger.read_trace(4, 1, "steps") == [7]
assert "echo" in Path("sim.log").read_text()
assert json.loads(Path("sim_stats.json").read_text()).keys() >= {
    "cycle_count", "fabric_x", "fabric_y", "tile_count", "sim_time", "total_time",
    "cycles_per_second"}
