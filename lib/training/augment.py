"""Changes of speed, rate, tone and room. All work on one spectrum of the whole clip."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft

from corpus import Samples, rms

Spectrum = NDArray[np.complex64]


def amplitude(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def unit(samples: Samples) -> Samples:
    return samples / np.float32(rms(samples))


class Canvas:
    """A clip's rate and length, and filters on its spectrum."""

    def __init__(self, rng: Generator, rate: int, length: int) -> None:
        self.rng = rng
        self.rate = rate
        self.length = length
        self.seconds = length / rate
        self.bins = length // 2 + 1
        # Filters are drawn on a coarse grid and repeated, which is ten times cheaper.
        self.stride = 16
        self.hertz = (np.arange(0, self.bins, self.stride) + self.stride / 2) / self.seconds
        self.octaves = np.log2(self.hertz / 1000)
        self.white = fft.rfft(rng.standard_normal(4 * length, dtype=np.float32)) / 2
        self.rooms = [self._room() for _ in range(24)]

    def source_length(self, source_rate: int, speed: float) -> int:
        """How many samples of a source fill the clip at about that speed."""
        return int(fft.next_fast_len(round(self.seconds * source_rate * speed), real=True))

    def stretch(self, source: Samples) -> Spectrum:
        """Resamples `source` to the clip's length, which changes its speed and pitch."""
        spectrum = fft.rfft(source)[: self.bins] * np.float32(self.length / len(source))
        return np.pad(spectrum, (0, self.bins - len(spectrum)))

    def samples(self, spectrum: Spectrum) -> Samples:
        return np.asarray(fft.irfft(spectrum, self.length), dtype=np.float32)

    def white_spectrum(self) -> Spectrum:
        first = self.rng.integers(len(self.white) - self.bins)
        return np.asarray(self.white[first : first + self.bins], dtype=np.complex64)

    def filtered(self, spectrum: Spectrum, decibels: NDArray[np.float64]) -> Spectrum:
        gains = np.exp((decibels * (np.log(10) / 20)).astype(np.float32))
        return np.asarray(spectrum * np.repeat(gains, self.stride)[: self.bins], np.complex64)

    def equalizer(self, ripple_db: float, tilt_db_per_octave: float) -> NDArray[np.float64]:
        knots = np.sort(self.rng.uniform(-5, 4.5, self.rng.integers(4, 14)))
        ripple = np.interp(self.octaves, knots, self.rng.normal(0, ripple_db, len(knots)))
        return np.asarray(ripple + tilt_db_per_octave * np.maximum(self.octaves, -5.5))

    def low_pass(self, hertz: float, db_per_octave: float) -> NDArray[np.float64]:
        above = np.maximum(self.octaves - np.log2(hertz / 1000), 0)
        return np.asarray(np.maximum(-db_per_octave * above, -140))

    def high_pass(self, hertz: float, db_per_octave: float) -> NDArray[np.float64]:
        return np.asarray(-db_per_octave * np.maximum(np.log2(hertz / 1000) - self.octaves, 0))

    def reverberated(self, spectrum: Spectrum) -> Spectrum:
        tail = self.rooms[self.rng.integers(len(self.rooms))]
        return np.asarray(spectrum * (1 + amplitude(self.rng.uniform(-18, 3)) * tail), np.complex64)

    def envelope(self, changes_per_second: float, spread_db: float) -> Samples:
        """A level that wanders."""
        knots = self.rng.normal(0, spread_db, max(2, round(changes_per_second * self.seconds)))
        coarse = np.interp(
            np.linspace(0, len(knots) - 1, self.length // 32 + 1), np.arange(len(knots)), knots
        )
        return np.repeat((10 ** (coarse / 20)).astype(np.float32), 32)[: self.length]

    def _room(self) -> Spectrum:
        """The spectrum of a decaying tail with unit energy; the highs die sooner."""
        decay_seconds = self.rng.uniform(0.12, 0.9)
        time = np.arange(round(decay_seconds * self.rate)) / self.rate
        tail = np.zeros(self.bins, dtype=np.complex64)
        for speed, band in ((1, self.low_pass(2000, 9)), (1.7, self.high_pass(2000, 9))):
            noise = self.rng.standard_normal(len(time)) * 10 ** (-3 * speed * time / decay_seconds)
            noise[time < self.rng.uniform(0.002, 0.02)] = 0
            response = (noise / np.linalg.norm(noise)).astype(np.float32)
            tail += self.filtered(fft.rfft(response, self.length), band)
        return tail
