"""Settings for a process that is ours alone: the service or a command, never a library user's."""

import gc


def collect_garbage_rarely() -> None:
    """Imports and large tables make very many objects and hardly any cycles.

    At its usual pace the collector would take a tenth of a cold start and more of a long job.
    """
    gc.set_threshold(100_000)
