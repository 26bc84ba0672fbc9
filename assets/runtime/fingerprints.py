"""Fingerprints of this project's code. The files are parsed and never imported, so torch is not loaded."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from warehouse.store.files import checksum
from warehouse.store.results import digest

ROOT = Path(__file__).parents[2]
PACKAGES = ("orchestration", "assets", "crawlers", "models", "warehouse")
NOT_FOLLOWED = "assets.settings"
"""It imports every section's code. A stage's fingerprint holds the values of its own sections instead."""
# Quoted text such as 'a -- b', which is kept; else white space and comments such as `-- why` or `/* why */`.
_SQL_TEXT_OR_GAP = re.compile(r"""('[^']*'|"[^"]*")|(?:\s|--[^\n]*|/\*.*?\*/)+""", re.DOTALL)


def code_fingerprints(module: str) -> dict[str, str]:
    """A hash of `module` and of each file that it uses, by path. Comments and docstrings do not count.

    It uses the modules of this project that it imports, at any depth and inside functions too.
    A module that mentions `__file__` or `__name__` also uses the SQL, templates and data in its folder.
    """
    hashes: dict[str, str] = {}
    seen, waiting = {NOT_FOLLOWED, ""}, {module}
    while waiting:
        seen.add(name := waiting.pop())
        files, imports = _read_module(ROOT, name)
        hashes |= files
        waiting |= imports - seen
    return hashes


@cache
def _read_module(root: Path, name: str) -> tuple[dict[str, str], set[str]]:
    """The hashes of a module and of its data files, and the dotted names that it imports."""
    base = root.joinpath(*name.split("."))
    path = base / "__init__.py" if base.is_dir() else base.with_suffix(".py")
    if name.partition(".")[0] not in PACKAGES or not path.is_file():
        return {}, set()
    imports, names = {name.rpartition(".")[0]}, set[str]()

    def syntax(node: Any) -> Any:
        """The tree as nested lists, without docstrings or the empty fields that vary between Pythons."""
        if isinstance(node, list):
            return [syntax(n) for n in node if not (type(n) is ast.Expr and type(n.value) is ast.Constant)]
        if isinstance(node, ast.Name):
            names.add(node.id)
            return node.id
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imports.update([package[:-1]], (package + alias.name for alias in node.names))
        if not isinstance(node, ast.AST):
            return repr(node)
        fields = ast.iter_fields(node)
        return [type(node).__name__, *([field, syntax(v)] for field, v in fields if v not in (None, []))]

    hashes = {path: digest(syntax(ast.parse(path.read_bytes())))}
    if names & {"__file__", "__name__"}:
        hashes |= _hash_data_files(path.parent)
    return {file.relative_to(root).as_posix(): value for file, value in hashes.items()}, imports


def _hash_data_files(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in folder.glob("[!._]*"):
        if path.suffix == ".sql":
            yield path, digest(_SQL_TEXT_OR_GAP.sub(r"\1 ", path.read_text(encoding="utf-8")).strip())
        elif path.is_file() and path.suffix != ".py":
            yield path, checksum(path)
        elif path.is_dir() and not (path / "__init__.py").exists():
            yield from _hash_data_files(path)
