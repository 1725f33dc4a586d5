"""The jobs of SOM Sheets, and the REST API and command line that run them."""

import gc

# Imports and large tables make very many objects and hardly any cycles. At its usual pace the
# collector would take a tenth of a cold start and more of a long job.
gc.set_threshold(100_000)
