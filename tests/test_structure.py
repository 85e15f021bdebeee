"""The shape of the source: no import circles, and a docstring on every public name."""

import ast
import graphlib
import inspect
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parent.parent
FILES = {
    ".".join(["fitbench", *path.relative_to(ROOT).with_suffix("").parts]).removesuffix(
        ".__init__"
    ): path
    for folder in ("engine", "gui")
    for path in (ROOT / folder).rglob("*.py")
}
TREES = {name: ast.parse(path.read_bytes()) for name, path in FILES.items()}


def imported_by(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for each in node.names:
                inner = f"{node.module}.{each.name}"
                yield inner if inner in FILES else node.module


def test_no_files_import_each_other_in_a_circle():
    graph = {name: set(imported_by(tree)) & set(FILES) for name, tree in TREES.items()}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(FILES)


def test_no_class_lives_in_an_init_file():
    packages = [tree for name, tree in TREES.items() if FILES[name].name == "__init__.py"]
    assert not [
        node.name for tree in packages for node in tree.body if isinstance(node, ast.ClassDef)
    ]


def public(nodes):
    kinds = ast.ClassDef, ast.FunctionDef
    return [node for node in nodes if isinstance(node, kinds) and not node.name.startswith("_")]


def undocumented(name):
    """An override may rely on its base's docstring."""
    for node in public(TREES[name].body):
        if not ast.get_docstring(node):
            yield node.name
        if isinstance(node, ast.ClassDef):
            for method in public(node.body):
                if not ast.get_docstring(method):
                    _, *bases = inspect.getmro(getattr(import_module(name), node.name))
                    if not any(hasattr(base, method.name) for base in bases):
                        yield f"{node.name}.{method.name}"


def test_every_public_name_has_a_docstring():
    assert [f"{name}: {each}" for name in FILES for each in undocumented(name)] == []
