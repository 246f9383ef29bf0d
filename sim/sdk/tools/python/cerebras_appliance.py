"""The older names of the appliance's modules."""

import sys

from cerebras.appliance import pb
from cerebras.appliance.pb.sdk import sdk_common_pb2
from cerebras.sdk import client as sdk

__path__: list[str] = []  # So it is a package, whose modules are these:
sys.modules.update({f"{__name__}.sdk": sdk, f"{__name__}.pb": pb,
                    f"{__name__}.pb.sdk": sys.modules["cerebras.appliance.pb.sdk"],
                    f"{__name__}.pb.sdk.sdk_common_pb2": sdk_common_pb2})
