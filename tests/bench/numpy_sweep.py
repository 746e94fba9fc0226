"""The baseline for the optimal sweep: masked maxima on int16 planes, in place."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


def read_planes(path: Path, size: int) -> NDArray[np.uint8]:
    packed = np.fromfile(path, np.uint8).reshape(-1, (size + 7) // 8)
    return np.unpackbits(packed, axis=1, count=size)


@dataclass
class Problem:
    """Planes are flat, so that every slice is contiguous; the masks stop moves off a row's end."""

    shifts: list[int]
    legal: NDArray[np.int16]
    hidden: NDArray[np.uint8]

    @classmethod
    def read(cls, folder: Path, width: int, height: int, offsets: list[list[int]]) -> "Problem":
        legal = read_planes(folder / "legal.bits", width * height).astype(np.int16)
        return cls(
            [row * width + column for column, row in offsets],
            np.negative(legal, out=legal),
            read_planes(folder / "hidden.bits", width * height),
        )

    def sweep(self, band: int, steps: int) -> NDArray[np.int16]:
        """Works on `band` places at a time, which lets the operands stay in the cache."""
        size, border = self.hidden.shape[1], max(self.shifts)
        planes = np.zeros((2, size + 2 * border), np.int16)
        scratch = np.empty(band, np.int16)

        def views_of(later: NDArray[np.int16], earlier: NDArray[np.int16]) -> list[Band]:
            bands = []
            for first in range(0, size, band):
                last = min(first + band, size)
                moves = [
                    (later[border + first + shift : border + last + shift], legal[first:last])
                    for shift, legal in zip(self.shifts, self.legal, strict=True)
                ]
                bands.append(
                    Band(slice(first, last), earlier[border + first : border + last], moves)
                )
            return bands

        turns = [views_of(planes[0], planes[1]), views_of(planes[1], planes[0])]
        for turn, hidden in enumerate(self.hidden[:steps][::-1]):
            for part in turns[turn % 2]:
                best, masked = part.result, scratch[: len(part.result)]
                np.copyto(best, part.moves[0][0])
                for shifted, legal in part.moves[1:]:
                    np.bitwise_and(shifted, legal, out=masked)
                    np.maximum(best, masked, out=best)
                np.add(best, 1, out=best)
                np.multiply(best, hidden[part.places], out=best)
        return planes[steps % 2, border : border + size]

    def time_sweep(self, band: int, steps: int) -> tuple[float, NDArray[np.int16]]:
        start = time.perf_counter()
        survival = self.sweep(band, steps)
        return time.perf_counter() - start, survival

    def best_run(self) -> tuple[float, NDArray[np.int16]]:
        """The fastest of three runs, with the band that a short trial finds fastest."""
        steps, size = self.hidden.shape
        bands = [size, *(2**power for power in range(15, 19))]
        band = min(bands, key=lambda band: self.time_sweep(band, min(steps, 40))[0])
        return min((self.time_sweep(band, steps) for _ in range(3)), key=lambda run: run[0])


@dataclass
class Band:
    places: slice
    result: NDArray[np.int16]
    moves: list[tuple[NDArray[np.int16], NDArray[np.int16]]]
