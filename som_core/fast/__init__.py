"""What exists only for speed. Each part gives the answer of a formula outside this folder."""
