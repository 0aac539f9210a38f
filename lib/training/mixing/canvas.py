"""Changes of speed, rate, tone and room. All work on one spectrum of the whole clip."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft

from corpus.store import Recording, Samples, rms

Spectrum = NDArray[np.complex64]
Curve = NDArray[np.float64]  # decibels, on `Canvas.hertz`

SYNTHETIC_ROOMS = 24


def amplitude(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))


def unit(samples: Samples) -> Samples:
    return samples * np.float32(1 / rms(samples))


class Canvas:
    """A clip's rate and length, a source of chance, and filters on the clip's spectrum."""

    def __init__(self, rng: Generator, rate: int, seconds: float, rooms: list[Recording]) -> None:
        self.rng = rng
        self.rate = rate
        self.length = round(seconds * rate)
        self.seconds = seconds
        self.time = np.arange(self.length, dtype=np.float32) / np.float32(rate)
        self.bins = self.length // 2 + 1
        # Filters are drawn on a coarse grid and repeated, which is ten times cheaper.
        self.stride = 32
        self.hertz = (np.arange(0, self.bins, self.stride) + self.stride / 2) / self.seconds
        self.octaves = np.log2(self.hertz / 1000)
        self._white = rng.standard_normal(8 * self.length, dtype=np.float32)
        self._tails = [self._synthetic_tail() for _ in range(SYNTHETIC_ROOMS)]
        self._tails += [self._measured_tail(room.samples(rate)) for room in rooms]

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def log_uniform(self, low: float, high: float) -> float:
        return float(low * (high / low) ** self.rng.random())

    def pick(self, *values: float) -> float:
        return values[self.rng.integers(len(values))]

    def source_length(self, source_rate: int, speed: float) -> int:
        """How many samples of a source fill the clip at about that speed."""
        return int(fft.next_fast_len(round(self.seconds * source_rate * speed), real=True))

    def spectrum(self, source: Samples) -> Spectrum:
        """Resamples `source` to the clip's length, which changes its speed and pitch."""
        spectrum = np.zeros(self.bins, np.complex64)
        known = fft.rfft(source)[: self.bins]
        np.multiply(known, np.float32(self.length / len(source)), out=spectrum[: len(known)])
        return spectrum

    def samples(self, spectrum: Spectrum) -> Samples:
        return np.asarray(fft.irfft(spectrum, self.length), dtype=np.float32)

    def white(self, length: int) -> Samples:
        first = self.rng.integers(len(self._white) - length)
        return self._white[first : first + length]

    def white_spectrum(self) -> Spectrum:
        return self.white(2 * self.bins).view(np.complex64)

    def filtered(self, spectrum: Spectrum, curve: Curve) -> Spectrum:
        gains = np.exp((curve.clip(-140) * (np.log(10) / 20)).astype(np.float32))
        return np.asarray(spectrum * np.repeat(gains, self.stride)[: self.bins], np.complex64)

    def equalizer(self, ripple_db: float, tilt_db_per_octave: float) -> Curve:
        knots = np.sort(self.rng.uniform(-5, 4.5, self.rng.integers(4, 14)))
        ripple = np.interp(self.octaves, knots, self.rng.normal(0, ripple_db, len(knots)))
        return np.asarray(ripple + tilt_db_per_octave * np.maximum(self.octaves, -5.5))

    def low_pass(self, hertz: float, db_per_octave: float) -> Curve:
        return np.asarray(-db_per_octave * np.maximum(self.octaves - np.log2(hertz / 1000), 0))

    def high_pass(self, hertz: float, db_per_octave: float) -> Curve:
        return np.asarray(-db_per_octave * np.maximum(np.log2(hertz / 1000) - self.octaves, 0))

    def band_limit(self) -> Curve:
        """A telephone, a radio, a small loudspeaker or a wall, with edges of any steepness."""
        low, high = self.log_uniform(100, 800), self.log_uniform(2000, 8000)
        if self.chance(0.3):
            low, high = 300, 3400
        elif self.chance(0.15):
            low, high = 20, self.log_uniform(600, 3000)
        elif self.chance(0.25):
            low, high = self.log_uniform(800, 2200), self.log_uniform(4000, 12000)
        slope = self.log_uniform(10, 1000)
        return self.high_pass(low, slope) + self.low_pass(high, slope * self.log_uniform(1, 6))

    def reverberated(self, spectrum: Spectrum) -> Spectrum:
        tail = self._tails[self.rng.integers(len(self._tails))]
        wet = amplitude(self.rng.triangular(-20, -8, 12))
        return np.asarray(spectrum * (1 + wet * tail), np.complex64)

    def envelope(self, changes_per_second: float, spread_db: float) -> Samples:
        """A level that wanders."""
        knots = self.rng.normal(0, spread_db, max(2, round(changes_per_second * self.seconds)))
        coarse = np.interp(
            np.linspace(0, len(knots) - 1, self.length // 32 + 1), np.arange(len(knots)), knots
        )
        return np.repeat(np.exp(coarse.astype(np.float32) * 0.115), 32)[: self.length]

    def _synthetic_tail(self) -> Spectrum:
        """The spectrum of a decaying tail with unit energy; the highs die sooner."""
        decay_seconds = self.log_uniform(0.12, 1.3)
        time = self.time[: round(decay_seconds * self.rate)]
        tail = np.zeros(self.bins, dtype=np.complex64)
        for speed, band in ((1, self.low_pass(2000, 9)), (1.7, self.high_pass(2000, 9))):
            noise = self.white(len(time)) * 10 ** (-3 * speed * time / decay_seconds)
            noise[time < self.rng.uniform(0.002, 0.02)] = 0
            tail += self.filtered(fft.rfft(noise / np.linalg.norm(noise), self.length), band)
        return tail

    def _measured_tail(self, response: Samples) -> Spectrum:
        reflections = response[np.abs(response).argmax() :].copy()
        reflections[: self.rate // 500] = 0
        return np.asarray(fft.rfft(reflections / np.linalg.norm(reflections), self.length))
