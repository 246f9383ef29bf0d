"""Every public Python call of release 0.1. It runs in the folder of the programs."""

from pathlib import Path

import numpy as np
import weft

assert weft.__version__

program = weft.Program.from_file("values.paint", {"N": 3}, folders=["lib"],
                                 machine="slow-links.toml", tune={"ramp.latency": 3})
assert all(diagnostic["severity"] == "note" for diagnostic in program.diagnostics)
simulation = weft.Simulation(program)
simulation.set("pe.given.limit", 41)
result: weft.Result = simulation.run(threads=1, max_cycles=100_000, strict=True)
assert (result.status, result.cycles) == ("finished", result.report["cycles"])
assert result.get("done").tolist() == [[42]] and result.get("pe.m").shape == (1, 1, 2, 3)

simulation = weft.Simulation(weft.Program.from_text(
    Path("scale.paint").read_text(), texts={"scale.w": Path("scale.w").read_text()},
    read_disk=False))
simulation.set("weights", np.array([1, 10, 100]))
simulation.stream_in("feed", [1.0, 2.0, 3.0])
simulation.stream_out("drain")
assert simulation.run().stream("drain").view(np.float32).tolist() == [1, 20, 300]

start, swept = [[0, 4, 0, 0], [0, 0, 0, 8]], [[1, 0, 1, 2], [0, 1, 2, 0]]
solver = weft.Program.from_text('include "jacobi.paint"', {"W": 2, "H": 1, "B": 2})
simulation = weft.Simulation(solver)
simulation.set_field("grid.u", start)
simulation.set("grid.params.maxit", 1)
assert simulation.run().get_field("grid.u", (2, 2)).tolist() == swept

stuck = weft.Simulation(weft.Program.from_file("hang.paint"))
assert stuck.run(check=False).diagnostics[0]["code"] == "deadlock"
try:
    stuck.run()
    raise AssertionError("a deadlock must raise")
except weft.Error as error:
    first: weft.Diagnostic = error.diagnostics[0]
    assert (error.report["status"], first["line"]) == ("deadlock", 2) and first["notes"]

report = weft.solve(grid=(2, 1), block=2, u0=np.array(start), f=0, tol2=0, maxit=1, check_every=1,
                    strict=True, tune={"ramp.latency": 3})
assert report["solve"]["matches_host"] and report["field"].tolist() == swept

report = weft.collective("reduce", algorithm="tree", grid="4x1", length=2)
assert report["collective"]["correct"]

report = weft.sweep("collective", "reduce", algorithm=["chain", "tree"], length=range(1, 3))
assert [row["status"] for row in report["sweep"]["rows"]] == ["finished"] * 4
report = weft.sweep("run", "own_collectives.paint", parameters={"ALGORITHM": ["chain", "ring"]})
assert [row["status"] for row in report["sweep"]["rows"]] == ["finished"] * 2
