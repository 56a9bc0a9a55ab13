"""What each file is and what it is called."""
