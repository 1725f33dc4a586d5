"""Self-organizing maps in NumPy: arrays in, arrays out."""

from som_core import recipes
from som_core.lattice import Lattice
from som_core.online import OnlineRun, Recipe, train_online
from som_core.som import SOM

__all__ = ["SOM", "Lattice", "OnlineRun", "Recipe", "recipes", "train_online"]
