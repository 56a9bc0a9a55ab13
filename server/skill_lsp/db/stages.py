"""The stages of indexing. Each finishes for all files before the next begins."""

LAY_OUT = 0
"""Manifests say which folders are plugins, and what those hold."""
DECLARE = 1
"""Each file gives its names, from its place and its frontmatter."""
LINK_UP = 2
"""Each file's references are resolved."""
REACH = 3
"""Once for the workspace: which files are imported, and how deep."""
CHECK = 4
"""The rules run."""

STAGES = (LAY_OUT, DECLARE, LINK_UP, REACH, CHECK)


class NotIndexedError(Exception):
    """The answer needs a part of the index that is still being built."""
