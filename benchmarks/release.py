"""An earlier revision of skill-lsp, to compare with in the same run."""

from __future__ import annotations

import compileall
import io
import subprocess
import tarfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
RELEASE = "df0b37d"


def unpack_revision(revision: str, folder: Path) -> Path:
    """Returns what goes on `PYTHONPATH`."""
    archive = subprocess.run(["git", "archive", revision, "server"], cwd=REPOSITORY, stdout=subprocess.PIPE)
    if archive.returncode:
        raise SystemExit(f"This checkout lacks {revision}. Name another revision with --against.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as contents:
        contents.extractall(folder, filter="data")
    compileall.compile_dir(folder, quiet=1)
    return folder / "server"
