"""The port maps of early releases, which say where each element of a tensor lies on the PEs:

    { A[j=0:3][i=0:7] -> [PE[i//4, j//2] -> index[i%4, j%2]] }
"""

from __future__ import annotations

import ast
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MAP = re.compile(r"\{\w+((?:\[\w+=\d+(?::\d+)?\])+)->\[PE\[(.+)\]->index\[(.+)\]\]\}")
_RANGE = re.compile(r"(\w+)=(\d+)(?::(\d+))?")
_OPERATORS: dict[type, np.ufunc] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.FloorDiv: np.floor_divide,
    ast.Mod: np.mod}


def _value(node: ast.expr, variables: dict[str, NDArray[Any]]) -> Any:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return node.value
    if isinstance(node, ast.Name) and node.id in variables:
        return variables[node.id]
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        return _OPERATORS[type(node.op)](_value(node.left, variables),
                                         _value(node.right, variables))
    raise ValueError(f"a port map cannot have `{ast.unparse(node)}`")


class PortMap:
    """`box` is (x, y, width, height, elements on each PE). `places` has the tensor's shape, and
    says where each element is in a row-major copy of that box."""

    def __init__(self, text: str) -> None:
        found = _MAP.fullmatch("".join(text.split()))
        if not found or found[2].count(",") != 1:
            raise ValueError("a port map is like `{ A[i=0:7] -> [PE[i//4, 0] -> index[i%4]] }`, "
                             f"not {text!r}")
        ranges = {name: np.arange(int(first), int(last or first) + 1)
                  for name, first, last in _RANGE.findall(found[1])}
        grids = np.meshgrid(*ranges.values(), indexing="ij")
        variables = dict(zip(ranges, grids, strict=True))
        x, y, *index = (
            np.broadcast_to(_value(ast.parse(part, mode="eval").body, variables), grids[0].shape)
            for part in f"{found[2]},{found[3]}".split(","))
        coordinates = [y - y.min(), x - x.min(), *index]
        height, width, *lengths = shape = [int(one.max()) + 1 for one in coordinates]
        self.box = int(x.min()), int(y.min()), width, height, int(np.prod(lengths))
        self.size = int(np.prod(shape))
        self.places = np.ravel_multi_index(coordinates, shape)
