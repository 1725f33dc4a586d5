"""A map that is guided by an outcome: what is explained, by which effects, and how well."""
