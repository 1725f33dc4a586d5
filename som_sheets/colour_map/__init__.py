"""The colour demo: a map of random colours that lives on a tab."""
