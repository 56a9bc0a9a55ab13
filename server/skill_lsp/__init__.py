"""A language server and checker for the files that instruct coding agents."""

__version__ = "0.2.0"
