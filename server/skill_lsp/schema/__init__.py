"""One nested description of data, which validates, completes and explains it."""
