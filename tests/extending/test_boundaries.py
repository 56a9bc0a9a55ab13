import runpy

import pytest

from support.workspaces import REPOSITORY

breaches = runpy.run_path(str(REPOSITORY / "scripts/check_boundaries.py"))["breaches"]


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ('if role.host == "codex": pass', 1),
        ('LIMITS = {"codex": 4}', 1),
        ("from skill_lsp.hosts.codex import Codex", 1),
        ("from skill_lsp.hosts import codex", 1),
        ("import skill_lsp.hosts.codex", 1),
        ('from skill_lsp.hosts.registry import hosts; message = "codex reads this"', 0),
    ],
)
def test_the_check_sees_a_host_that_is_named(source, count):
    assert len(list(breaches(source, {"codex"}, {"skill_lsp.hosts.codex"}))) == count
