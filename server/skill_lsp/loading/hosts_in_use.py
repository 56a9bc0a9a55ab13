"""Which hosts a workspace is written for."""

from __future__ import annotations

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.registry import modelled_hosts
from skill_lsp.index.roles import is_test_data
from skill_lsp.model import paths


@remembered
def hosts_in_use(view: View, folder: str = "") -> tuple[Host, ...]:
    """Those that the configuration names, else those with a sign in a folder or above it."""
    candidates = modelled_hosts().values()
    if view.settings.hosts:
        return tuple(host for host in candidates if host.id in view.settings.hosts)
    way = (folder, *paths.ancestors(folder))
    return tuple(host for host in candidates if any(_has_sign(view, host, each) for each in way))


def owner_of(path: str) -> Host | None:
    """The host of which a file is a sign. None for a shared one, such as `AGENTS.md`."""
    for host in modelled_hosts().values():
        if any(f"/{sign}/" in f"/{path}/" for sign in host.signs):
            return host
    return None


def _has_sign(view: View, host: Host, folder: str) -> bool:
    if not folder and view.root_name in host.signs:
        return True
    return any(view.exists(paths.child(folder, sign)) for sign in host.signs)


def hosts_to_show(view: View, folder: str = "") -> tuple[Host, ...]:
    """Those in use in a folder or below it. Without a sign of any, the shared files may be for all."""
    in_use = hosts_in_use(view, folder)
    if not view.settings.hosts:
        candidates = modelled_hosts().values()
        in_use = tuple(host for host in candidates if host in in_use or _has_sign_below(view, host, folder))
    return in_use or tuple(modelled_hosts().values())


def _has_sign_below(view: View, host: Host, folder: str) -> bool:
    named = (
        path for sign in host.signs for path in view.named(paths.name(sign)) if path.endswith(f"/{sign}")
    )
    return any(paths.is_within(path, folder) and not is_test_data(view, path) for path in named)
