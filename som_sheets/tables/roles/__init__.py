"""What each column is used for."""
