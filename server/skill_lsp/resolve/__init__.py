"""Where a reference points, and whether a miss is a fault."""
