"""From a picture's bytes to a map of its colours and a short list of the main ones."""
