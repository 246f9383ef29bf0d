"""Weft, a simulator of a wafer-scale spatial processor.

`solve`, `collective`, `sweep` and `grade` are the commands of those names. To run a program of your
own:

    simulation = weft.Simulation(weft.Program.from_file("chain.paint", {"W": 8}))
    simulation.set("row.part", 1.5)
    sums = simulation.run().get("last.part")
"""

from . import _native
from ._commands import collective, grade, solve, sweep
from ._reports import Diagnostic, Error
from ._simulation import Program, Result, Simulation

__all__ = ["Diagnostic", "Error", "Program", "Result", "Simulation", "collective", "grade",
           "solve", "sweep"]
__version__: str = _native.version()
