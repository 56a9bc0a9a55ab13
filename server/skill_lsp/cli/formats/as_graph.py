"""The import graph as a tree, as JSON and as a Mermaid flowchart."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.cli.terminal import paint
from skill_lsp.ide.graph import Graph
from skill_lsp.index.roles import role_of
from skill_lsp.loading.costs import Step, about_tokens, cost_of
from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import count

MAX_TREE_LINES = 50_000
_DEEPEST_INDENT = 30
_REMARKS = {
    "repeat": "shown above",
    "cycle": "cycle",
    "too deep": "not loaded: past the host's limit of hops",
}


def as_tree(graph: Graph) -> str:
    lines = list(islice(_tree_lines(graph), MAX_TREE_LINES + 1))
    if len(lines) > MAX_TREE_LINES:
        lines[-1] = f"The tree is cut at {MAX_TREE_LINES:,} lines. Name a path, or use --format json."
    return "\n".join([*lines, "", paint("Token counts are estimates.", "dim")])


def _tree_lines(graph: Graph) -> Iterator[str]:
    for root in graph.roots:
        rails: list[str] = []
        for step in graph.steps(root):
            if not step.depth:
                yield f"{paint(one_line(root), 'bold')}  {paint(_root_remark(graph, step), 'dim')}"
                continue
            del rails[step.depth - 1 :]
            branch = "".join(rails[:_DEEPEST_INDENT]) + ("└── " if step.is_last else "├── ")
            level = f"(level {step.depth}) " if len(rails) > _DEEPEST_INDENT else ""
            yield f"{branch}{level}{one_line(step.path)}  {paint(_remark(graph, step), 'dim')}"
            rails.append("    " if step.is_last else "│   ")


def _remark(graph: Graph, step: Step) -> str:
    if step.arrival != "loaded":
        return f"({_REMARKS[step.arrival]})"
    return about_tokens(graph.view.document(step.path).tokens)


def _root_remark(graph: Graph, step: Step) -> str:
    own = _remark(graph, step)
    if graph.reverse:
        return own if graph.leads_on(step.path) else f"{own}, imported by no file"
    cost = cost_of(graph.view, step.path, graph.host)
    return f"{own}, ~{cost.total:,} with {count(len(cost.loads), 'imported file')}" if cost.loads else own


def as_json(graph: Graph) -> str:
    view = graph.view
    nodes = {
        path: {"path": one_line(path), "kind": role_of(view, path).kind, "tokens": view.document(path).tokens}
        for path in graph.files()
    }
    for root in graph.roots if not graph.reverse else ():
        nodes[root]["total_tokens"] = cost_of(view, root, graph.host).total
    report = {
        "version": 1,
        "tokens_are_estimates": True,
        "roots": [one_line(root) for root in graph.roots],
        "nodes": list(nodes.values()),
        "edges": [{"from": one_line(source), "to": one_line(target)} for source, target in graph.edges()],
    }
    return json.dumps(report, indent=2)


def as_mermaid(graph: Graph) -> str:
    """Files with no edge would bury the chart, so they show only where there is nothing else."""
    edges = graph.edges()
    shown = sorted({path for edge in edges for path in edge}) or graph.roots
    ids = {path: f"n{number}" for number, path in enumerate(shown)}
    lines = ["flowchart LR"]
    for path in shown:
        label = re.sub(r"[^\w ./-]", lambda match: f"#{ord(match[0])};", one_line(path))
        lines.append(f'  {ids[path]}["{label}<br>{about_tokens(graph.view.document(path).tokens)}"]')
    return "\n".join([*lines, *(f"  {ids[source]} --> {ids[target]}" for source, target in edges)])
