"""Writes the files that come from the rules' declarations. With --check, fails if one is stale."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from skill_lsp.engine.configuration_schema import configuration_schema
from skill_lsp.rules.explain import explain
from skill_lsp.rules.pack import Pack
from skill_lsp.rules.registry import packs, rules_of

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Generated from the rules' declarations by `make docs`. -->"


def pack_page(pack: Pack) -> str:
    rules = rules_of(pack.name)
    rows = [
        f"| [{rule.id}](#{rule.id.lower().replace('.', '')}-{rule.name}) | {rule.name} "
        f"| {'review' if rule.review else rule.severity} | {rule.fix or ''} |"
        for rule in rules
    ]
    table = "\n".join(["| ID | Name | Severity | Fix |", "|---|---|---|---|", *rows])
    sections = "\n".join(explain(rule, "##") for rule in rules)
    return f"{NOTICE}\n\n# The {pack.name} pack\n\n{pack.description}\n\n{table}\n\n{sections}"


def generated_files() -> dict[str, str]:
    rows = "".join(f"| [{pack.name}]({pack.name}.md) | {pack.description} |\n" for pack in packs())
    files = {f"docs/rules/{pack.name}.md": pack_page(pack) for pack in packs()}
    files["docs/rules/README.md"] = (
        f"{NOTICE}\n\n# Rules\n\n| Pack | What it checks, and when |\n|---|---|\n{rows}"
    )
    files["schemas/config.schema.json"] = json.dumps(configuration_schema(), indent=1) + "\n"
    return files


def main() -> int:
    stale = []
    for name, text in generated_files().items():
        path = ROOT / name
        if not path.exists() or path.read_bytes() != text.encode():
            stale.append(name)
            if "--check" not in sys.argv:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
    if stale and "--check" in sys.argv:
        print(f"Stale, so run `make docs`: {', '.join(stale)}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
