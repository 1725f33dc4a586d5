"""What each column does to an outcome, estimated without the row that it is applied to.

The model is a generalised additive one with a few pairwise terms, and it is cross-fitted: the rows
are divided into folds, and each fold's effects come from a fit to the others.
"""
