import contextlib
import os
import uuid

import pytest
from hypothesis import HealthCheck, settings

from skill_lsp.engine import checking

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory):
    monkeypatch.setattr(checking, "crashes_are_fatal", True)
    # Not `mktemp`, which lists all the folders made so far.
    cache = tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex
    cache.mkdir(parents=True)
    monkeypatch.setenv("SKILL_LSP_CACHE_DIR", str(cache))


@pytest.fixture(scope="session", autouse=True)
def skips_without_symlinks(tmp_path_factory):
    """Windows grants them only in developer mode, and Wine only pretends to make them."""
    probe = tmp_path_factory.mktemp("probe") / "link"
    with contextlib.suppress(OSError):
        os.symlink("target", probe)
    with pytest.MonkeyPatch.context() as patch:
        if not os.path.islink(probe):
            patch.setattr(os, "symlink", lambda *_, **__: pytest.skip("This system makes no symlinks."))
        yield


def pytest_collection_modifyitems(items):
    for item in items:
        if {"editing", "serving", "run_in_neovim"} & set(item.function.__code__.co_names):
            item.add_marker("end_to_end")
