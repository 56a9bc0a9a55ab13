"""Fails if code outside `hosts/` knows one host from another, or code outside `packs/` one pack from another.

import-linter covers the imports of packs. It cannot see a comparison with a name.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from skill_lsp.hosts.registry import HOST_MODULES, hosts
from skill_lsp.rules.registry import PACK_NAMES

PACKAGE = Path(__file__).resolve().parent.parent / "server" / "skill_lsp"


def breaches(source: str, names: Collection[str], modules: Collection[str] = ()) -> Iterator[tuple[int, str]]:
    """Each line that has one of the names as a whole string, or imports from one of the modules."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value in names:
            yield node.lineno, node.value
        elif isinstance(node, ast.Import | ast.ImportFrom):
            lead = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for imported in (f"{lead}{alias.name}." for alias in node.names):
                yield from ((node.lineno, module) for module in modules if imported.startswith(f"{module}."))


def main() -> int:
    host_names = {name for host in hosts().values() for name in (host.id, host.name)}
    host_modules = {".".join(module.split(".")[:3]) for module in HOST_MODULES}
    found = []
    for path in sorted(PACKAGE.rglob("*.py")):
        inner, source = path.relative_to(PACKAGE).as_posix(), path.read_text("utf-8")
        if not inner.startswith("hosts/"):
            found += [(inner, *each) for each in breaches(source, host_names, host_modules)]
        if not inner.startswith("packs/") and inner != "rules/registry.py":
            found += [(inner, *each) for each in breaches(source, PACK_NAMES)]
    for inner, line, name in found:
        print(f"{inner}:{line}: {name} is named here. Ask the Host or the Pack instead.", file=sys.stderr)
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
