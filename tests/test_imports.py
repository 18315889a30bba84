import grimp
import networkx as nx

# A term prints itself, a result displays itself, and a statement about all classes may hold another.
LATE_IMPORTS = (
    ("workbench.checker.terms", "workbench.checker.printer"),
    ("workbench.results.result", "workbench.display"),
    ("workbench.theories.finite.procedures.all_classes", "workbench.theories.finite.procedures.statements"),
)


def test_no_modules_import_each_other():
    graph = grimp.build_graph("workbench", cache_dir=None, exclude_type_checking_imports=True)
    imports = nx.DiGraph(
        (module, imported)
        for module in graph.modules
        for imported in graph.find_modules_directly_imported_by(module)
        if not any(module == late and imported.startswith(target) for late, target in LATE_IMPORTS)
    )
    assert imports.number_of_edges() > 1000
    assert [cycle for cycle in nx.strongly_connected_components(imports) if len(cycle) > 1] == []
