"""Imports follow the data: table, then sources, analyses, and outputs."""

import ast
from graphlib import TopologicalSorter

from evalclaims.layout import PACKAGE

# What each folder may import, besides itself and the modules at the root.
ALLOWED = {
    "readers": set(),
    "testbed": set(),
    "public": set(),
    "llm": {"readers"},
    "analysis": set(),
    "calibration": {"analysis"},
    "figures": set(),
    "report": set(),
}
# These wire the parts together, so no part may import them.
WIRING = {"__main__", "audit", "cli", "config", "job", "outputs"}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
            yield node.module


GRAPH = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): {*imports(file)}
    for file in PACKAGE.rglob("*.py")
}


def part(module):
    return [*module.split("."), ""][1]


def test_imports_point_one_way():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == {*ALLOWED}
    for module, names in GRAPH.items():
        used = {part(name) for name in names if name.startswith("evalclaims.")} - {part(module)}
        if part(module) not in WIRING:
            assert used & {*ALLOWED, *WIRING} <= ALLOWED.get(part(module), set()), module


def test_there_is_no_cycle():
    order = [
        *TopologicalSorter({m: names & GRAPH.keys() for m, names in GRAPH.items()}).static_order()
    ]
    assert len(order) == len(GRAPH)


def test_analyses_read_and_draw_nothing_and_the_library_knows_no_snakemake():
    for module, names in GRAPH.items():
        banned = {"snakemake"}
        if part(module) == "analysis":
            banned |= {"matplotlib", "pathlib", "pyarrow", "evalclaims.store", "evalclaims.atomic"}
        if part(module) == "figures":
            banned |= {"scipy", "sklearn"}
        assert not {name for name in names if {name, name.split(".")[0]} & banned}, module
