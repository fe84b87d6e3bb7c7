"""The source of every random choice."""

import random
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item")
Words = NDArray[np.uint32]


class Dice:
    """Uses only the raw generator: `choice` and `randrange` cost three times as much."""

    def __init__(self, seed: str) -> None:
        generator = random.Random(seed)
        self._unit = generator.random
        self.bits = generator.getrandbits
        self.bytes = generator.randbytes
        self.shuffle = generator.shuffle

    def below(self, limit: int) -> int:
        return int(self._unit() * limit)

    def between(self, least: int, most: int) -> int:
        return least + int(self._unit() * (most - least + 1))

    def chance(self, probability: float) -> bool:
        return self._unit() < probability

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self._unit() * len(items))]

    def words(self, count: int) -> Words:
        return np.frombuffer(self.bytes(4 * count), np.uint32)
