"""What the views of all features share: units among cells, colours and GIFs."""
