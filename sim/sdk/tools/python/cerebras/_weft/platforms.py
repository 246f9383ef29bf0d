"""The choices of where to run. Weft is the only place, so they are only held."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field

from .program import Folder


class SdkTarget(enum.Enum):
    WSE2 = 2
    WSE3 = 3


@dataclass
class SimfabConfig:
    num_threads: int = 16
    suppress_trace: bool = False
    dump_core: bool = False
    core_path: Folder | None = None


@dataclass
class SdkCompileArtifacts:
    artifacts_path: Folder


@dataclass
class SdkExecutionPlatform:
    config: SimfabConfig = field(default_factory=SimfabConfig)
    target: SdkTarget = SdkTarget.WSE3
    cmaddr: str | None = None

    def is_simulation(self) -> bool:
        return not self.cmaddr

    def is_system(self) -> bool:
        return bool(self.cmaddr)


def get_platform(cmaddr: str | None = None, config: SimfabConfig | None = None,
                 target: SdkTarget = SdkTarget.WSE3) -> SdkExecutionPlatform:
    return SdkExecutionPlatform(config or SimfabConfig(), target, cmaddr)


def get_simulator(config: SimfabConfig | None = None,
                  target: SdkTarget = SdkTarget.WSE3) -> SdkExecutionPlatform:
    return get_platform(None, config, target)


def get_system(cmaddr: str, config: SimfabConfig | None = None,
               target: SdkTarget = SdkTarget.WSE3) -> SdkExecutionPlatform:
    return get_platform(cmaddr, config, target)


def refuse_hardware(cmaddr: str | None) -> None:
    if cmaddr:
        raise NotImplementedError(f"a real system is not supported by Weft; leave out the address "
                                  f"`{cmaddr}` to simulate")
