"""Stand-ins that let a script be imported, and say what is missing once it uses one."""

from __future__ import annotations

from typing import Any, NoReturn


class Unsupported:
    def __init__(self, name: str, advice: str) -> None:
        self._message = f"{name} is not supported by Weft; {advice}"

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(self._message)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise NotImplementedError(self._message)


def of_layout(name: str) -> Any:
    return Unsupported(f"SdkLayout, and so {name}," if name != "SdkLayout" else name,
                       "write the layout in CSL, and compile it with cslc")


def of_appliance(name: str) -> Any:
    return Unsupported(f"The appliance's {name}",
                       "use cslc, and the SdkRuntime of cerebras.sdk.runtime.sdkruntimepybind")
