"""From one row for each line of a purchase to one row for each customer."""
