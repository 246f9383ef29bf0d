"""CSELFRunner, which is not supported."""

from .._weft.unsupported import Unsupported

CSELFRunner = Unsupported("CSELFRunner", "use SdkRuntime")
