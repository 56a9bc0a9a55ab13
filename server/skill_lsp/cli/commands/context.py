"""`skill-lsp context`."""

from __future__ import annotations

import argparse
import json
import os

from skill_lsp.cli.formats.plan_table import as_table
from skill_lsp.cli.formats.plan_tree import as_tree
from skill_lsp.cli.formats.plan_why import as_reasons
from skill_lsp.cli.host_option import add_host_option, chosen_host
from skill_lsp.cli.targets import Target, open_workspace, require_inside
from skill_lsp.cli.terminal import warn
from skill_lsp.db.stages import CHECK
from skill_lsp.disk.roots import find_root, has_marker, holds, is_too_wide
from skill_lsp.hosts.registry import host_folders, modelled_hosts
from skill_lsp.loading.as_json import VERSION, plan_as_json
from skill_lsp.loading.hosts_in_use import hosts_to_show
from skill_lsp.loading.plan import LoadPlan, load_plan, only_file
from skill_lsp.loading.printing import plan_text
from skill_lsp.model.errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "folder",
        nargs="?",
        default=".",
        metavar="FOLDER",
        help="where the host starts (default: this folder)",
    )
    add_host_option(parser, "show one host, in place of a table of those in use")
    add("--touching", metavar="FILE", help="add what loads once the agent reads this file")
    add(
        "--why", metavar="FILE", help="say for each host whether this file loads, and what would make it load"
    )
    add("--print", action="store_true", help="with --host: print the text itself, secrets masked")
    add("--all", action="store_true", help="list every file, however many are alike")
    add("--format", choices=("text", "json"), default="text", help="the form of the output")


def run(options: argparse.Namespace) -> int:
    host = chosen_host(options)
    if options.print and not host:
        raise UsageError(f"--print needs --host, which is one of {', '.join(modelled_hosts())}.")
    if options.print and (options.why or options.format == "json"):
        raise UsageError("--print goes with neither --why nor --format json.")
    target = _open(options.folder)
    view, folder = target.view, target.paths[0]
    touching = _touched_file(target, options.touching) if options.touching else ""
    hosts = (host,) if host else hosts_to_show(view, folder)
    plans = [load_plan(view, each, folder, touching) for each in hosts]
    if options.why:
        path = _file(target, options.why)
        if not view.exists(path):
            raise UsageError(f"{options.why} does not exist.")
        plans = [only_file(view, plan, path) for plan in plans]
    if options.format == "json":
        reports = list(map(plan_as_json, plans))
        print(json.dumps(reports[0] if host else {"version": VERSION, "hosts": reports}, indent=2))
    elif options.print:
        print(plan_text(view, plans[0]), end="")
    else:
        print(_as_text(target, plans, options))
    return 0


def _as_text(target: Target, plans: list[LoadPlan], options: argparse.Namespace) -> str:
    if not options.why:
        return as_tree(plans[0], options.all) if options.host else as_table(plans, options.all)
    view, first = target.view, plans[0]
    shown = [plan.host for plan in plans]
    unused = [] if options.host else [host for host in modelled_hosts().values() if host not in shown]
    path = first.entries[0].path
    others = [only_file(view, load_plan(view, host, first.folder, first.touching), path) for host in unused]
    return as_reasons(plans, others)


def _open(written: str) -> Target:
    """A folder in the current workspace, or in another that is clearly one."""
    if not os.path.isdir(written):
        problem = (
            "is not a folder. To ask about a file, use --why" if os.path.exists(written) else "does not exist"
        )
        raise UsageError(f"{written} {problem}.")
    require_inside(written)
    folder, here = os.path.realpath(written), os.path.realpath(os.getcwd())
    root = find_root(folder, host_folders(), None if is_too_wide(here) else here)
    own_root = find_root(here, host_folders())
    is_another_workspace = has_marker(root) and not holds(root, own_root)
    if not (holds(own_root, folder) or is_another_workspace or is_too_wide(own_root)):
        raise UsageError(f"{written} is outside the workspace {own_root}.")
    return open_workspace(root, [folder], until=CHECK)


def _file(target: Target, written: str) -> str:
    """From the current folder, or failing that as this command prints paths: from the root."""
    disk = target.project.disk
    from_root = os.path.join(disk.root, written)
    named = from_root if os.path.lexists(from_root) and not os.path.lexists(written) else written
    if os.path.isdir(named):
        raise UsageError(f"{written} is a folder. Name one file.")
    folder, name = os.path.split(os.path.abspath(named))
    path = disk.relative(os.path.join(os.path.realpath(folder), name))
    if not path:
        raise UsageError(f"{written} is outside the workspace {disk.root}.")
    return path


def _touched_file(target: Target, written: str) -> str:
    path = _file(target, written)
    if not target.view.exists(path):
        warn(f"{path} does not exist. This is what it would bring in.")
    return path
