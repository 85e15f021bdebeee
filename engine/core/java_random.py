"""The generator that Java documents for `java.util.Random`, which Weka's numbers depend on."""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints

_MULTIPLIER, _INCREMENT, _STATE_BITS = 0x5DEECE66D, 11, 48
_MASK = 2**_STATE_BITS - 1
_BLOCK = 4096
# The state i steps ahead is a closed form, factor × state + offset, so draws come in blocks.
_FACTORS = np.cumprod(np.full(_BLOCK, _MULTIPLIER, np.uint64))
_OFFSETS = (np.cumsum(_FACTORS) - _FACTORS + np.uint64(1)) * np.uint64(_INCREMENT)


class JavaRandom:
    """Answers what `java.util.Random(seed)` answers. Each draw carries on from the one before."""

    def __init__(self, seed: int) -> None:
        self.state = (int(seed) ^ _MULTIPLIER) & _MASK

    def next_int(self, bound: int | None = None) -> int:
        """One number from 0 up to, but without, `bound`; with no bound, a signed 32-bit one."""
        if bound is not None:
            return int(self.next_ints(np.array([bound]))[0])
        return int(self._next_bits(1, 32).astype(np.int32)[0])

    def next_ints(self, bounds: Ints) -> Ints:
        """`nextInt(bound)` for each bound in turn."""
        answers = np.empty(len(bounds), np.intp)
        done = 0
        while done < len(bounds):
            bound = bounds[done : done + _BLOCK]
            states = self._coming_states(len(bound))
            bits = states >> (_STATE_BITS - 31)
            remainder = bits % bound
            is_power_of_two = bound & (bound - 1) == 0
            drawn = np.where(is_power_of_two, bits * bound >> 31, remainder)
            # Java discards a draw from the last, incomplete run of `bound` numbers.
            discarded = np.flatnonzero(bits - remainder + bound > 2**31)
            kept = discarded[0] if len(discarded) else len(bound)
            answers[done : done + kept] = drawn[:kept]
            self.state = int(states[min(kept, len(bound) - 1)])
            done += kept
        return answers

    def next_doubles(self, count: int) -> Floats:
        """So many answers of `nextDouble()`, each from 0 up to, but without, 1."""
        bits = self._next_bits(2 * count, 27)
        high, low = bits[0::2] >> 1, bits[1::2]
        return ((high << 27) + low) / 2.0**53

    def shuffle(self, count: int) -> Ints:
        """The order of so many places after Weka's shuffle: `rows[order]` are the shuffled rows.

        Each place, from the last down, is exchanged with one drawn at or before it.
        """
        return _after_exchanges(count, self.next_ints(np.arange(count, 1, -1)))

    def _coming_states(self, count: int) -> Ints:
        states = _FACTORS[:count] * np.uint64(self.state) + _OFFSETS[:count]
        return (states & np.uint64(_MASK)).view(np.int64)

    def _next_bits(self, count: int, width: int) -> Ints:
        """The leading `width` bits of each of the next states."""
        bits = np.empty(count, np.int64)
        for start in range(0, count, _BLOCK):
            states = self._coming_states(min(_BLOCK, count - start))
            bits[start : start + _BLOCK] = states >> (_STATE_BITS - width)
            self.state = int(states[-1])
        return bits


def _after_exchanges(count: int, draws: Ints) -> Ints:
    """What exchanging each place with its draw leaves, worked out without a loop over places."""
    places = np.arange(count)
    partners = np.append(draws, 0)[::-1][:count]
    # A place ends with what its partner held then: its own row, or what the last exchange left.
    visits = np.sort(partners * count + places)
    visited, visitors = np.divmod(visits, max(count, 1))
    is_last_visit = np.append(True, visited[1:] != visited[:-1])[:count]
    held = places.copy()  # by each place, just before its own turn
    held[visited[is_last_visit]] = visitors[is_last_visit]
    further = held[held]
    while not np.array_equal(further, held):
        held = further
        further = held[held]
    is_first_visit = np.roll(is_last_visit, -1)
    order = np.empty(count, np.intp)
    order[visitors] = np.where(is_first_visit, visited, held[np.roll(visitors, -1)])
    return order
