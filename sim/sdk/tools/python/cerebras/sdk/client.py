"""The client of a cluster of real systems, which is not supported."""

from .._weft.unsupported import of_appliance
from . import sdk_utils

__all__ = ["SdkCompiler", "SdkLauncher", "SdkRuntime", "sdk_utils"]

SdkCompiler = of_appliance("SdkCompiler")
SdkLauncher = of_appliance("SdkLauncher")
SdkRuntime = of_appliance("SdkRuntime")
