import numpy as np
from cerebras.sdk.runtime.sdkruntimepybind import SdkRuntime

runner = SdkRuntime("out")
runner.load()
runner.run()
runner.launch("forget")
runner.memcpy_d2h(np.zeros(2, np.float32), runner.get_id("x"), 0, 0, 1, 1, 2)
