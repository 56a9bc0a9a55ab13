"""YAML and JSON as one tree of nodes with positions."""
