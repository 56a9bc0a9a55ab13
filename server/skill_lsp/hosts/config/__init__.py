"""What is true of each host's configuration files. `files.py` says which they are, and loads the rest late."""
