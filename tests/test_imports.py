"""No files import each other in a circle, even for types."""

import grimp
import networkx as nx


def test_there_is_no_circle():
    found = grimp.build_graph("cubeworks", cache_dir=None)
    graph = nx.DiGraph(
        {name: found.find_modules_directly_imported_by(name) for name in found.modules}
    )
    assert len(graph) > 150
    assert [names for names in nx.strongly_connected_components(graph) if len(names) > 1] == []
