"""Drawing rows with replacement, in proportion to their weights, as Weka does."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.data.sample import Sample


def running_total(weights: Floats) -> float:
    """The sum taken from first to last. numpy's own, in pairs, differs from Weka's last digit."""
    return float(np.cumsum(weights)[-1]) if len(weights) else 0.0


def with_unit_weights(sample: Sample) -> Sample:
    """The same rows, each weighing 1, as drawn rows do."""
    table = sample.table
    if (table.weights == 1).all():
        return sample
    return Sample(replace(table, weights=np.ones(len(table))), sample.rows)


@dataclass(frozen=True)
class Urn:
    """Walker's alias method: each place holds its own row up to a limit, and another beyond."""

    limits: Floats  # place + the part of it that its own row fills
    aliases: Ints

    @classmethod
    def of(cls, weights: Floats) -> "Urn":
        """For rows with these weights."""
        count = len(weights)
        places = np.arange(count)
        if (weights == weights[0]).all():
            return cls(np.arange(1.0, count + 1), places)
        sizes = count * (weights / running_total(weights))
        light = np.flatnonzero(sizes < 1).tolist()
        line = light + np.flatnonzero(sizes >= 1)[::-1].tolist()
        parts, aliases = sizes.tolist(), places.tolist()
        donor_at = len(light)
        for row in line[:-1] if light else ():
            if donor_at == count:
                break
            donor = line[donor_at]
            aliases[row] = donor
            parts[donor] += parts[row] - 1.0
            if parts[donor] < 1:
                donor_at += 1
        return cls(places + np.array(parts), np.array(aliases))

    def draw(self, generator: JavaRandom) -> Ints:
        """As many positions as there are rows, in the order drawn."""
        points = len(self.limits) * generator.next_doubles(len(self.limits))
        places = points.astype(np.intp)
        return np.where(points < self.limits[places], places, self.aliases[places])
