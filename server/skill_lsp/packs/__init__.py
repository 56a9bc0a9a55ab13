"""One folder for each pack. Packs never import each other."""
