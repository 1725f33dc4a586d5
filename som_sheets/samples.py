"""Two tables to try the product on, each as a header and rows."""

from typing import NamedTuple

import numpy as np

from sheets_adapter import Value

_ANIMALS = (
    "Ant Bat Bee Butterfly Camel Carp Crocodile Dolphin Elephant Gecko Giraffe Goat Herring "
    "Ladybird Ostrich Otter Parrot Penguin Rabbit Salmon Seal Sparrow Swan Tortoise Tuna Whale"
)
_BIRDS = "Ostrich Parrot Penguin Sparrow Swan"
_FISH = "Carp Herring Salmon Tuna"
_INSECTS = "Ant Bee Butterfly Ladybird"
_REPTILES = "Crocodile Gecko Tortoise"
_MAMMALS = "Bat Camel Dolphin Elephant Giraffe Goat Otter Rabbit Seal Whale"
# Who has each trait, as a rule: most ants have no wings, for example.
_TRAITS = {
    "Eggs": f"{_BIRDS} {_FISH} {_INSECTS} {_REPTILES}",
    "Milk": _MAMMALS,
    "Warm blood": f"{_BIRDS} {_MAMMALS}",
    "Backbone": f"{_BIRDS} {_FISH} {_REPTILES} {_MAMMALS}",
    "Scaly body": f"{_FISH} {_REPTILES}",
    "Feathers": _BIRDS,
    "Wings": f"{_BIRDS} Bat Bee Butterfly Ladybird",
    "Gills": _FISH,
    "Fins or flippers": f"{_FISH} Dolphin Penguin Seal Whale",
    "Antennae": _INSECTS,
    "Life in water": f"{_FISH} Crocodile Dolphin Otter Penguin Seal Swan Whale",
    "Plant diet": "Bee Butterfly Camel Elephant Giraffe Goat Ostrich Parrot Rabbit Swan Tortoise",
}


def animals() -> list[list[Value]]:
    """1 where an animal has a trait, and 0 where it has not."""
    rows: list[list[Value]] = [["Animal", *_TRAITS]]
    for animal in _ANIMALS.split():
        rows.append([animal, *(int(animal in have.split()) for have in _TRAITS.values())])
    return rows


class _Habits(NamedTuple):
    customers: int
    orders: float
    basket: float
    days_away: float
    years: float
    discounted: float
    channels: tuple[float, float, float]
    leaving: float


_CHANNELS = ("Shop", "Website", "App")
_KINDS = (
    _Habits(210, 24, 32, 9, 6.0, 0.15, (0.8, 0.15, 0.05), 0.04),  # regulars
    _Habits(170, 11, 24, 30, 2.5, 0.70, (0.05, 0.2, 0.75), 0.2),  # bargain hunters
    _Habits(130, 3, 40, 190, 3.5, 0.30, (0.25, 0.65, 0.1), 0.6),  # drifting away
    _Habits(90, 7, 180, 35, 5.0, 0.10, (0.2, 0.75, 0.05), 0.08),  # big baskets
)


def customers(seed: int = 0) -> list[list[Value]]:
    """A made-up shop's customers, of four kinds. The last column is an outcome."""
    random = np.random.default_rng(seed)
    header: list[Value] = ["Made-up customer", "Orders", "Basket value", "Days since order"]
    header += ["Tenure (years)", "Discount use (%)", "Channel", "Cancelled"]
    kinds = [kind for kind in _KINDS for _ in range(kind.customers)]
    rows = [header]
    for number, index in enumerate(random.permutation(len(kinds)), 1):
        kind = kinds[index]
        usual = np.array([kind.orders, kind.basket, kind.days_away, kind.years])
        orders, basket, days, years = (usual * random.lognormal(0, (0.3, 0.3, 0.5, 0.35))).tolist()
        discounted = random.beta(14 * kind.discounted, 14 * (1 - kind.discounted))
        row: list[Value] = [f"C{number:04}", max(1, round(orders)), round(basket, 2), round(days)]
        row += [round(years, 1), round(100 * discounted)]
        row.append(_CHANNELS[random.choice(len(_CHANNELS), p=kind.channels)])
        rows.append([*row, "Yes" if random.random() < kind.leaving else "No"])
    return rows
