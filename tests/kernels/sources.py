"""Finding every kernel in the source, including those that are made only when first needed."""

import ast
from pathlib import Path

import fuzzyrel

PACKAGE = Path(fuzzyrel.__file__).parent


def functions(decorators=("kernel",)):
    """Yield (path, module, function) for each function so decorated, or given to `Kernel`."""
    for path in sorted(PACKAGE.rglob("*.py")):
        nodes = list(ast.walk(module := ast.parse(path.read_text("utf-8"))))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        wrapped = {ast.unparse(call.args[0]) for call in calls if _name(call.func) == "Kernel"}
        methods = {each for node in nodes if isinstance(node, ast.ClassDef) for each in node.body}
        for node in (node for node in nodes if node not in methods):
            if isinstance(node, ast.FunctionDef) and (
                node.name in wrapped or set(map(_name, node.decorator_list)) & set(decorators)
            ):
                yield path, module, node


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)
