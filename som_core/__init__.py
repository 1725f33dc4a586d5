"""Self-organizing maps in NumPy: arrays in, arrays out."""

from som_core import decay, neighbourhoods, recipes
from som_core.batch import batch_step
from som_core.lattice import Lattice
from som_core.online import OnlineRun, Recipe, online_step, train_online
from som_core.som import SOM, Match
from som_core.training import default_size, fit, fit_stages

__all__ = [
    "SOM",
    "Lattice",
    "Match",
    "OnlineRun",
    "Recipe",
    "batch_step",
    "decay",
    "default_size",
    "fit",
    "fit_stages",
    "neighbourhoods",
    "online_step",
    "recipes",
    "train_online",
]
