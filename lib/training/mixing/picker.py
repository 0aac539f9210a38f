"""Draws recordings from the corpus, and strings them together into a clip."""

from collections.abc import Callable

import numpy as np

from corpus.store import FULL_RATE, WIDE_RATE, Collection, Recording
from mixing.canvas import Canvas, Spectrum

FADE_SECONDS = 0.005
FULL_BAND_PREFERENCE = 6  # in a clip that has room for it
CLEAN_FLOOR_DB = 50


class Picker:
    def __init__(
        self,
        canvas: Canvas,
        collections: list[Collection],
        kind: str,
        wanted: Callable[[Recording], bool] = lambda _: True,
    ) -> None:
        self.canvas = canvas
        self.choices: list[tuple[Collection, int]] = []
        weights = []
        for collection in (each for each in collections if each.kind == kind):
            # Long recordings count for more, but less than in proportion.
            total = sum(recording.seconds**0.7 for recording in collection.recordings)
            for index, recording in enumerate(collection.recordings):
                if wanted(recording):
                    self.choices.append((collection, index))
                    share = collection.weight * recording.seconds**0.7 / total
                    weights.append(share * self._preference(recording, kind))
        self.cumulative = np.cumsum(weights)

    def _preference(self, recording: Recording, kind: str) -> float:
        full_band = self.canvas.rate > WIDE_RATE and FULL_RATE in recording.pcm
        clean = kind == "speech" and recording.floor_db > CLEAN_FLOOR_DB
        return (FULL_BAND_PREFERENCE if full_band else 1) * (1.5 if clean else 1)

    def strung(self, pause_seconds: float, speed: float) -> Spectrum:
        """A recording and its neighbours, which tend to have the same speaker or kind of sound."""
        canvas, rng = self.canvas, self.canvas.rng
        drawn = np.searchsorted(self.cumulative, rng.random() * self.cumulative[-1])
        collection, index = self.choices[drawn]
        first = recording = collection.recordings[index]
        rate = max(first.pcm) if canvas.rate > WIDE_RATE * min(speed * 1.1, 1) else WIDE_RATE
        source = np.zeros(canvas.source_length(rate, speed), dtype=np.float32)
        fade = np.linspace(0, 1, round(FADE_SECONDS * rate), dtype=np.float32)
        position, skipped = 0, int(rng.integers(len(first.pcm[rate]) * 3 // 4 + 1))
        while position < len(source):
            piece = recording.pcm[rate][skipped:][: len(source) - position]
            target = source[position : position + len(piece)]
            np.multiply(piece, np.float32(recording.scale), out=target)
            if len(target) > len(fade):
                target[-len(fade) :] *= fade[::-1]
                if skipped or recording.seconds > 1:  # a click keeps its attack
                    target[: len(fade)] *= fade
            position += len(piece) + round(rng.exponential(pause_seconds) * rate)
            other = collection.recordings[
                (index + rng.integers(-3, 4)) % len(collection.recordings)
            ]
            recording, skipped = other if rate in other.pcm else first, 0
        return canvas.spectrum(source)
