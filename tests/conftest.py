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


def pytest_collection_modifyitems(items):
    for item in items:
        if {"editing", "serving", "run_in_neovim"} & set(item.function.__code__.co_names):
            item.add_marker("end_to_end")
