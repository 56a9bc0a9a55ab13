"""What ends a command with status 2."""


class UsageError(Exception):
    """A wrong call or configuration. The message names the cause."""
