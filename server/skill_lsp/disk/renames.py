"""Git's detection of renames, for changes that may be neither committed nor staged.

`git diff` on a working tree runs the repository's filters. So the files that went and those that came are put
into two commits of a temporary repository, and compared there.
"""

from __future__ import annotations

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping

from skill_lsp.disk.git import Git
from skill_lsp.model import paths
from skill_lsp.model.renames import Rename

_CERTAIN_SIMILARITY = 90
_MOST_FILES_COMPARED = 3000


def find_renames(git: Git, gone: Mapping[str, bytes], added: Mapping[str, bytes]) -> dict[str, Rename]:
    """By old path, from the contents of both sides."""
    if not gone or not added:
        return {}
    # A checkout may have converted line endings.
    gone, added = ({path: side[path].replace(b"\r\n", b"\n") for path in side} for side in (gone, added))
    old_twins, new_twins = _by_content(gone), _by_content(added)
    renames = {}
    for old, new, similarity in _pairs(git, gone, added):
        keeps_name = paths.name(old) == paths.name(new)
        twins = (old_twins[gone[old]], new_twins[added[new]])
        if keeps_name:
            is_only_match = all(names.count(paths.name(old)) == 1 for names in twins)
        else:
            is_only_match = all(len(names) == 1 for names in twins)
        has_content = bool(gone[old].strip())
        if has_content or keeps_name or is_only_match:
            is_close = keeps_name or similarity >= _CERTAIN_SIMILARITY
            renames[old] = Rename(new, has_content and is_only_match and is_close)
    return renames


def _by_content(files: Mapping[str, bytes]) -> dict[bytes, list[str]]:
    """The names of the files with each content."""
    names = defaultdict(list)
    for path, content in files.items():
        names[content].append(paths.name(path))
    return names


def _pairs(git: Git, gone: Mapping[str, bytes], added: Mapping[str, bytes]) -> Iterator[tuple[str, str, int]]:
    """Old and new paths, with how alike they are in percent."""
    with tempfile.TemporaryDirectory(prefix="skill-lsp-", ignore_cleanup_errors=True) as folder:
        scratch = git.in_new_repository(folder)
        commits = b"".join((*_commit(b"gone", gone), *_commit(b"added", added)))
        scratch.run(
            "-c", "core.ignoreCase=false", "-c", "core.compression=0", "fast-import", "--quiet", given=commits
        )
        options = ("-r", "-z", "--name-status", "--diff-filter=R", "-M", f"-l{_MOST_FILES_COMPARED}")
        fields = scratch.run("diff-tree", *options, "refs/heads/gone", "refs/heads/added").split(b"\0")
    for status, old, new in zip(fields[0::3], fields[1::3], fields[2::3], strict=False):
        yield os.fsdecode(old), os.fsdecode(new), int(status[1:])


def _commit(branch: bytes, files: Mapping[str, bytes]) -> Iterator[bytes]:
    """In the language of `git fast-import`."""
    yield b"commit refs/heads/%s\ncommitter skill-lsp <> 0 +0000\ndata 0\n" % branch
    for path, content in files.items():
        quoted = b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
        yield b'M 100644 inline "%s"\ndata %d\n%s\n' % (quoted, len(content), content)
