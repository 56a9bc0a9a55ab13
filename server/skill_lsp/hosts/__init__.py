"""The programs that read agent files. Only this package knows one from another."""
