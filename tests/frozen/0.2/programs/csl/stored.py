"""A folder that cslc has written still runs."""

import numpy as np
from cerebras.sdk.runtime.sdkruntimepybind import SdkRuntime

runner = SdkRuntime("stored/compiled")
runner.load()
runner.run()
x = np.array([1, 2], np.float32)
runner.memcpy_h2d(runner.get_id("x"), x, 0, 0, 1, 1, 2)
runner.launch("scale", 3.0)
runner.memcpy_d2h(x, runner.get_id("x"), 0, 0, 1, 1, 2)
runner.stop()
assert x.tolist() == [3, 6]
