"""What a host loads with a file: the import graph, its cost and the expanded prompt."""
