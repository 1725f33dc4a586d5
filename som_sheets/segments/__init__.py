"""From a table to a map with named segments.

`analyze` chains four steps, each a function of the one before: `encode`, `fit`, `group` and
`describe`. Only `fit` trains. `place` scores another table against the saved `Model`. None of
them knows a spreadsheet: `report/`, `list_tabs` and `tabs` draw what they return.
"""
