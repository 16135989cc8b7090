"""Imports are real ones, and no files import each other in a circle, even for types."""

import re
from fnmatch import fnmatch

import grimp
import networkx as nx

from support.cases import ROOT

MAY_IMPORT_THE_INTERFACE = [
    # Model files use nothing else of ours.
    "cubeworks.models.examples.*",
    "cubeworks.models.*.formulations.*",
    "cubeworks.models.*.model",
    "cubeworks.models.rolling.tour",
    # A notebook asks these for their pictures, and `to_frame` is a report.
    "cubeworks.models.result",
    "cubeworks.models.*.puzzle",
]


def test_there_is_no_circle_but_the_declared_way_up():
    found = grimp.build_graph("cubeworks", cache_dir=None)
    graph = nx.DiGraph(
        {name: found.find_modules_directly_imported_by(name) for name in found.modules}
    )
    assert len(graph) > 150
    for name in list(graph.predecessors("cubeworks")):
        assert any(fnmatch(name, pattern) for pattern in MAY_IMPORT_THE_INTERFACE), name
        graph.remove_edge(name, "cubeworks")
    assert [names for names in nx.strongly_connected_components(graph) if len(names) > 1] == []


def test_nothing_is_imported_by_a_string():
    sources = [*ROOT.glob("*.py"), *ROOT.glob("models/**/*.py"), *ROOT.glob("reports/**/*.py")]
    by_string = re.compile(r"import_module|resolve_name|__import__|_getframe")
    assert [p.name for p in sources if by_string.search(p.read_text(encoding="utf-8"))] == []
