"""What the code around the instructions offers: files, scripts and targets."""
