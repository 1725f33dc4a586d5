"""From a table to a map with named segments."""
