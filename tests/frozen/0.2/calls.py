"""The Python calls that release 0.2 added. It runs in the folder of the programs."""

from pathlib import Path

import weft

for program in [weft.Program.from_file("loop.paint", lenient=True),
                weft.Program.from_text(Path("loop.paint").read_text(), lenient=True)]:
    simulation = weft.Simulation(program)
    simulation.link("east@0,0,R", "back@0,0")
    result = simulation.run(link_cycles=500, every_cycle=True)
    assert result.cycles > 500 and result.get("got").tolist() == [[41]]

assert weft.Simulation(weft.Program.from_file("csl/alone.csl", {"N": 4})).run().status == "finished"

report = weft.solve(grid=(2, 2), method="cg", rtol=1e-3, boundary={"left": 1})
assert report["solve"]["matches_host"]
assert weft.collective("reduce", grid="3x1", reduction="max", root=(1, 0))["collective"]["correct"]

rows = weft.grade("exercise.toml", ["right", "wrong"], file="exercise.w")["grade"]["rows"]
assert [row["passed"] for row in rows] == [True, False]
