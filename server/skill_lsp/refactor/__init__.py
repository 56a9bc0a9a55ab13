"""Working out the edits that a move or a new name needs. `plan.py` puts the steps in order."""
