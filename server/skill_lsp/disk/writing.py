"""Writing to a workspace: each file whole or not at all, and never over someone else's change."""

from __future__ import annotations

import contextlib
import io
import os
import stat
import tempfile

from skill_lsp.disk.files import DiskFiles, digest_of
from skill_lsp.model import paths
from skill_lsp.model.files import Overlay


class WriteError(Exception):
    pass


class _MetadataError(OSError):
    """A new file cannot be given all that the old one has."""


def write_atomically(path: str, content: bytes, durable: bool = True, exact: bool = False) -> None:
    """Replace a file through a temporary one beside it, keeping its mode, owner and extended attributes.

    With `exact`, nothing is replaced unless all of those can be kept.
    """
    try:
        status = os.stat(path)
    except FileNotFoundError:
        status = None
    handle, temporary = tempfile.mkstemp(
        prefix=".skill-lsp-", suffix=".tmp", dir=os.path.dirname(path) or "."
    )
    try:
        with open(handle, "wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(handle)
        if status and not _copy_metadata(path, temporary, status) and exact:
            raise _MetadataError
        os.chmod(temporary, stat.S_IMODE(status.st_mode) if status else 0o666 & ~_umask())
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def _copy_metadata(path: str, to: str, status: os.stat_result) -> bool:
    """False if some could not be copied. Python reaches extended attributes on Linux only."""
    try:
        if hasattr(os, "chown"):
            os.chown(to, status.st_uid, status.st_gid)
        if not hasattr(os, "listxattr"):
            return False
        for name in os.listxattr(path):
            os.setxattr(to, name, os.getxattr(path, name))
    except OSError:
        return False
    return True


def _rewrite(path: str, content: bytes) -> None:
    """Atomically where a new file can stand in for the old one in every way, else in place."""
    if not os.path.lexists(path):
        write_atomically(path, content)
        return
    if os.stat(path).st_nlink == 1:
        with contextlib.suppress(_MetadataError):
            write_atomically(path, content, exact=True)
            return
    _write_in_place(path, content)


def _write_in_place(path: str, content: bytes) -> None:
    """A copy of the old content lies beside the file until it is whole again, in case the process is killed."""
    with open(path, "r+b", buffering=0) as file:
        old = file.read()
        handle, backup = tempfile.mkstemp(prefix=".skill-lsp-", suffix=".bak", dir=os.path.dirname(path))
        with open(handle, "wb", buffering=0) as copy:
            _overwrite(copy, old)
        try:
            _overwrite(file, content)
        except BaseException:
            _overwrite(file, old)
            os.unlink(backup)
            raise
    os.unlink(backup)


def _overwrite(file: io.FileIO, content: bytes) -> None:
    file.seek(0)
    written = 0
    while written < len(content):
        written += file.write(content[written:])
    file.truncate()
    os.fsync(file.fileno())


def _umask() -> int:
    os.umask(mask := os.umask(0o022))
    return mask


def commit(disk: DiskFiles, overlay: Overlay) -> list[str]:
    """Put an overlay's changes on disk. Returns a message for each one that was left out."""
    refused = {}
    for path in sorted(overlay.sources):
        try:
            _require_unchanged(disk, overlay.origins.get(path, path))
            _require_agreeing_hard_links(disk, overlay, path)
        except (WriteError, OSError) as error:
            refused[path] = _reason(error)
    if refused and (overlay.origins or not all(map(disk.has_seen, overlay.sources))):
        # Moves and new files come with edits elsewhere; half of that would break references.
        return [f"{path} {reason}, so no fix was written." for path, reason in refused.items()]
    for path in sorted(
        {*overlay.folders, *overlay.origins, *overlay.sources} - refused.keys(),
        key=disk.has_seen,
    ):
        try:
            _write(disk, overlay, path)
        except (WriteError, OSError) as error:
            refused[path] = _reason(error)
    return [f"{path} {reason}, so it was not fixed." for path, reason in refused.items()]


def create_file(disk: DiskFiles, path: str, content: bytes) -> None:
    """Raises `WriteError`, whose message follows the path in a sentence."""
    try:
        if os.path.lexists(target := _inside(disk, path)):
            raise WriteError("is already there")
        os.makedirs(os.path.dirname(target), exist_ok=True)
        write_atomically(target, content)
    except OSError as error:
        raise WriteError(_reason(error)) from error


def _reason(error: Exception) -> str:
    return f"cannot be written ({error.strerror})" if isinstance(error, OSError) else str(error)


def _require_unchanged(disk: DiskFiles, path: str) -> None:
    target = _inside(disk, path)
    if not disk.has_seen(path):
        if os.path.lexists(target):
            raise WriteError("has appeared since the check")
        return
    if not stat.S_ISREG(mode := os.lstat(target).st_mode):
        raise WriteError("is not a regular file")
    with open(target, "rb") as file:
        if digest_of(file.read()) != disk.files[path].digest:
            raise WriteError("has changed since it was read")
    if not mode & 0o222:
        raise WriteError("is read-only")


def _require_agreeing_hard_links(disk: DiskFiles, overlay: Overlay, path: str) -> None:
    """Writing one name of a file writes them all, so all must be ours and want the same text."""
    origin = overlay.origins.get(path, path)
    if not disk.has_seen(origin) or (status := os.lstat(disk.absolute(origin))).st_nlink == 1:
        return
    names = _names_of(disk, status)
    if len(names) < status.st_nlink:
        raise WriteError("has a hard link that is ignored or outside the workspace")
    for name in names:
        _inside(disk, name)
        if name in overlay.sources and overlay.sources[name].raw != overlay.sources[path].raw:
            raise WriteError(f"is a hard link of {name}, which needs another fix")


def _names_of(disk: DiskFiles, status: os.stat_result) -> list[str]:
    names = []
    for folder in disk.folders:
        with contextlib.suppress(OSError), os.scandir(disk.absolute(folder)) as entries:
            names += [
                paths.child(folder, entry.name)
                for entry in entries
                if entry.inode() == status.st_ino and os.path.samestat(os.lstat(entry), status)
            ]
    return names


def _inside(disk: DiskFiles, path: str) -> str:
    folder, name = os.path.split(disk.absolute(path))
    if (real := disk.relative(folder := os.path.realpath(folder))) is None:
        raise WriteError("lies outside the workspace")
    if ".git" in f"{real}/{name}".lower().split("/"):
        raise WriteError("belongs to git")
    if any(os.path.lexists(disk.absolute(f"{above}/.git")) for above in paths.descent(real)):
        raise WriteError("belongs to another repository")
    return os.path.join(folder, name)


def _write(disk: DiskFiles, overlay: Overlay, path: str) -> None:
    target = _inside(disk, path)
    os.makedirs(target if path in overlay.folders else os.path.dirname(target), exist_ok=True)
    origin = overlay.origins.get(path, path)
    content = overlay.sources[path].encode() if path in overlay.sources else None
    # It may have been written already, through a hard link.
    if content is not None and disk.glance(origin) == overlay.sources[path]:
        content = None
    if content is not None:
        _require_unchanged(disk, origin)
    if origin != path:
        source = _inside(disk, origin)
        # Where case is ignored, `skill.md` already exists as `SKILL.md`.
        if os.path.lexists(target) and not os.path.samefile(source, target):
            raise WriteError("has appeared since the check")
        os.rename(source, target)
        with contextlib.suppress(OSError):
            for folder in filter(None, paths.ancestors(origin)):
                os.rmdir(disk.absolute(folder))
    if content is not None:
        _rewrite(target, content)
