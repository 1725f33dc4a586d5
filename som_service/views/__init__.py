"""Pure functions from a result to a picture of cells."""
