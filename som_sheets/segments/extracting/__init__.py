"""Some of a result’s rows with all their source columns, as a list for a mail tool."""
