"""Programs that run what a manifest defines. A new one is a module here and a line in `repo/invocations.py`."""
