"""Pairs of noisy and clean speech, including the awkward cases that the element promises."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy import fft

from augment import Canvas, amplitude
from corpus import Corpus, Samples
from sources import Sources

CLIP_SECONDS = 6.4


class Pool:
    """Making a source costs far more than mixing it, so each is used a few times."""

    def __init__(self, rng: Generator, make: Callable[[], Samples], size: int, uses: float) -> None:
        self.rng = rng
        self.make = make
        self.size = size
        self.uses = uses
        self.items: list[Samples] = []

    def draw(self) -> Samples:
        if len(self.items) < self.size:
            self.items.append(self.make())
            return self.items[-1]
        if self.rng.random() * self.uses < 1:
            self.items[self.rng.integers(self.size)] = self.make()
        item = self.items[self.rng.integers(self.size)]
        return np.roll(item, self.rng.integers(len(item)))


class Mixer:
    def __init__(self, rng: Generator, corpus: Corpus, rate: int, uses: float = 3) -> None:
        self.rng = rng
        self.canvas = Canvas(rng, rate, fft.next_fast_len(round(CLIP_SECONDS * rate), real=True))
        sources = Sources(rng, corpus, self.canvas)
        self.chance = sources.chance
        self.speech = Pool(rng, sources.clean_speech, 400, uses)
        self.background = Pool(rng, sources.background, 400, uses)
        self.rumble = Pool(rng, sources.rumble, 40, 20)

    def pair(self) -> tuple[Samples, Samples]:
        """Returns noisy and clean. Speech, where there is any, has an RMS of about 1."""
        rng, canvas = self.rng, self.canvas
        speech = self.speech.draw().copy()
        if self.chance(0.6):  # the talker starts late
            seconds = rng.choice([rng.uniform(0.1, 0.8), rng.uniform(0.1, 3)])
            if self.chance(0.5):
                speech = np.roll(speech, round(seconds * canvas.rate) - self._sibilant(speech))
            self._scale_before(speech, seconds, 0)
        if self.chance(0.03):
            speech[:] = 0

        snr_db = rng.uniform(20, 60) if self.chance(0.13) else rng.triangular(-7, 5, 24)
        noise = self.background.draw() * amplitude(-snr_db)
        if self.chance(0.2):
            noise += self.rumble.draw() * amplitude(rng.uniform(-10, 10) - min(snr_db, 25))
        if self.chance(0.1):  # the noise jumps, or the microphone is unmuted
            seconds, factor = rng.uniform(0.5, 4), amplitude(-rng.uniform(10, 70))
            self._scale_before(noise, seconds, factor)
            if self.chance(0.5):
                self._scale_before(speech, seconds + rng.uniform(0, 2), 0)
        elif self.chance(0.03):  # the noise stops
            self._scale_before(noise[::-1], rng.uniform(1, 5), amplitude(-rng.uniform(10, 40)))

        if canvas.rate > 8000 and self.chance(0.04 if canvas.rate == 16000 else 0.15):
            # Audio that was recorded at a lower rate.
            edge = rng.choice(
                [hertz for hertz in (3800, 7600, 15000) if hertz < 0.45 * canvas.rate]
            )
            wall = canvas.low_pass(edge, 800)
            speech, noise = (
                canvas.samples(canvas.filtered(canvas.stretch(x), wall)) for x in (speech, noise)
            )
        noise += (
            np.float32(1e-6) * canvas.white[: canvas.length].real / np.float32(canvas.length**0.5)
        )
        return speech + noise, speech

    def _sibilant(self, speech: Samples) -> int:
        """Where an "s" or the like begins, or 0. After a pause it is easily taken for noise."""
        size = self.canvas.rate // 100
        blocks = speech[: len(speech) // size * size].reshape(-1, size)
        power = np.einsum("ij,ij->i", blocks, blocks)
        lagged = np.einsum("ij,ij->i", blocks[:, 1:], blocks[:, :-1])
        hiss = (lagged < np.cos(2 * np.pi * 3000 / self.canvas.rate) * power) & (
            power > 3e-3 * size
        )
        onsets = np.flatnonzero(~hiss[:-3] & hiss[1:-2] & hiss[2:-1] & hiss[3:])
        return int(self.rng.choice(onsets) + 1) * size if len(onsets) else 0

    def _scale_before(self, samples: Samples, seconds: float, factor: float | np.float32) -> None:
        end = round(seconds * self.canvas.rate)
        ramp = samples[end : end + round(self.rng.uniform(0.002, 0.03) * self.canvas.rate)]
        samples[:end] *= factor
        ramp *= np.linspace(factor, 1, len(ramp), dtype=np.float32)
