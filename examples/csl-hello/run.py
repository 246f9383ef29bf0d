import numpy as np
from cerebras.sdk.runtime.sdkruntimepybind import SdkRuntime

runner = SdkRuntime("out")
data = runner.get_id("data")
runner.load()
runner.run()
given, result = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
runner.memcpy_h2d(data, given, 0, 0, 2, 1, 4)
runner.launch("scale", 1.5)
runner.memcpy_d2h(result, data, 0, 0, 2, 1, 4)
runner.stop()
assert (result == 1.5 * given).all()
print("SUCCESS!")
