"""Endless varied speech and noise from a small corpus."""

from collections import Counter

import numpy as np
from numpy.random import Generator

from augment import Canvas, Spectrum, amplitude, log_uniform, unit
from corpus import Corpus, Recording, Samples

CLICKY_KURTOSIS = 30


class Picker:
    """Draws recordings. Long ones and big folders count for more, but less than in proportion."""

    def __init__(self, rng: Generator, recordings: list[Recording], folder_power: float) -> None:
        self.rng = rng
        self.recordings = recordings
        weights = np.array([(len(r.samples) / r.rate) ** 0.7 for r in recordings])
        totals: Counter[str] = Counter()
        for recording, weight in zip(recordings, weights, strict=True):
            totals[recording.folder] += weight
        weights *= np.array([totals[r.folder] ** (folder_power - 1) for r in recordings])
        self.cumulative = np.cumsum(weights) / weights.sum()

    def index(self) -> int:
        return min(
            int(np.searchsorted(self.cumulative, self.rng.random())), len(self.recordings) - 1
        )

    def neighbour(self, index: int) -> Recording:
        """Files next to each other tend to have the same speaker or kind of sound."""
        first = self.recordings[index]
        other = self.recordings[(index + self.rng.integers(-3, 4)) % len(self.recordings)]
        return other if (other.folder, other.rate) == (first.folder, first.rate) else first


class Sources:
    def __init__(self, rng: Generator, corpus: Corpus, canvas: Canvas) -> None:
        self.rng = rng
        self.canvas = canvas
        self.speech = Picker(rng, corpus.speech, 0.85)
        self.noise = Picker(rng, corpus.noise, 0.75)
        self.wide_speech, self.wide_noise = (
            Picker(rng, [r for r in recordings if r.full_band] or recordings, 0.6)
            for recordings in (corpus.speech, corpus.noise)
        )
        peaky = [
            r for r in corpus.noise if np.mean(np.square(np.square(r.samples))) > CLICKY_KURTOSIS
        ]
        self.clicks = Picker(rng, peaky or corpus.noise, 1)
        self.talkers = [self._talk(self.speech, 0.05, 0.2) for _ in range(48)]

    def chance(self, probability: float) -> bool:
        return bool(self.rng.random() < probability)

    def clean_speech(self) -> Samples:
        canvas, rng = self.canvas, self.rng
        wide = canvas.rate > 16000 and self.chance(0.7)
        spectrum = self._talk(
            self.wide_speech if wide else self.speech, rng.choice([0.05, 0.3, 1]), 0.16
        )
        tone = canvas.equalizer(rng.uniform(0, 4), rng.normal(0, 1)) + canvas.high_pass(55, 30)
        if self.chance(0.15):
            tone += canvas.high_pass(rng.uniform(80, 350), rng.uniform(6, 24))
        if self.chance(0.1):
            tone += canvas.low_pass(log_uniform(rng, 3000, 12000), log_uniform(rng, 6, 100))
        if self.chance(0.2):
            spectrum = canvas.reverberated(spectrum)
        speech = canvas.samples(canvas.filtered(spectrum, tone))
        return unit(speech * canvas.envelope(0.7, rng.choice([1, 2, 6])))

    def background(self) -> Samples:
        """One to three layers, the first the loudest."""
        kinds = (self._recorded, self._babble, self._coloured, self._tonal, self._impacts)
        total = np.zeros(self.canvas.length, dtype=np.float32)
        for layer in range(self.rng.choice([1, 2, 3], p=[0.45, 0.4, 0.15])):
            shares = [0.62, 0.15, 0.11, 0.07, 0.05] if layer == 0 else [0.4, 0.1, 0.35, 0.08, 0.07]
            noise = unit(kinds[self.rng.choice(len(kinds), p=shares)]())
            total += noise * amplitude(self.rng.uniform(-20, 0) if layer else 0)
        return unit(total)

    def rumble(self) -> Samples:
        canvas = self.canvas
        tone = canvas.low_pass(log_uniform(self.rng, 15, 120), self.rng.uniform(9, 30))
        rumble = canvas.samples(canvas.filtered(canvas.white_spectrum(), tone))
        return unit(rumble * canvas.envelope(2, self.rng.uniform(0, 5)))

    def _talk(self, picker: Picker, pause_seconds: float, speed_range: float) -> Spectrum:
        speed = np.exp(self.rng.triangular(-1.5 * speed_range, 0, 1.5 * speed_range))
        return self._string_together(picker, pause_seconds, speed)

    def _string_together(self, picker: Picker, pause_seconds: float, speed: float) -> Spectrum:
        index = picker.index()
        recording = picker.recordings[index]
        source = np.zeros(self.canvas.source_length(recording.rate, speed), dtype=np.float32)
        fade = np.linspace(0, 1, recording.rate // 200, dtype=np.float32)
        position = 0
        piece = recording.samples[self.rng.integers(len(recording.samples) * 3 // 4 + 1) :]
        while position < len(source):
            target = source[position : position + len(piece)]
            target[:] = piece[: len(target)]
            if len(target) > len(fade):
                target[: len(fade)] *= fade
                target[-len(fade) :] *= fade[::-1]
            position += len(piece) + round(self.rng.exponential(pause_seconds) * recording.rate)
            piece = picker.neighbour(index).samples
        return self.canvas.stretch(source)

    def _finish(self, spectrum: Spectrum, ripple_db: float, tilt: float, room: float) -> Samples:
        canvas, rng = self.canvas, self.rng
        if self.chance(room):
            spectrum = canvas.reverberated(spectrum)
        noise = canvas.samples(canvas.filtered(spectrum, canvas.equalizer(ripple_db, tilt)))
        if self.chance(0.25):
            noise *= canvas.envelope(log_uniform(rng, 0.3, 8), rng.uniform(1, 7))
        return noise

    def _recorded(self) -> Samples:
        rng = self.rng
        picker = self.wide_noise if self.canvas.rate > 16000 and self.chance(0.7) else self.noise
        if self.chance(0.2):  # keys, steps and knocks are rare in time, and hard to tell from stops
            picker = self.clicks
        speed = np.exp(rng.triangular(-0.6, 0, 0.5))
        spectrum = self._string_together(picker, rng.choice([0, 0, 0.3]), speed)
        noise = self._finish(spectrum, rng.uniform(0, 7), rng.normal(-0.5, 2), 0.25)
        return noise[::-1] if self.chance(0.1) else noise

    def _babble(self) -> Samples:
        canvas, rng = self.canvas, self.rng
        self.talkers[rng.integers(len(self.talkers))] = self._talk(self.speech, 0.05, 0.2)
        crowd = np.zeros(canvas.bins, dtype=np.complex64)
        for index in rng.choice(len(self.talkers), round(log_uniform(rng, 4, 30)), replace=False):
            crowd += self.talkers[index] * amplitude(rng.uniform(-6, 0))
        babble = self._finish(crowd, 3, rng.normal(-0.5, 1.2), 0.85)
        return np.roll(babble, rng.integers(canvas.length))

    def _coloured(self) -> Samples:
        rng = self.rng
        return self._finish(
            self.canvas.white_spectrum(), rng.uniform(0, 7), rng.uniform(-8, 1.5), 0
        )

    def _tonal(self) -> Samples:
        """Hum, fans, motors and beeps: harmonics of a steady or slowly drifting tone."""
        canvas, rng = self.canvas, self.rng
        hertz = rng.choice([50, 60, 100, 120]) if self.chance(0.3) else log_uniform(rng, 25, 3000)
        size = 8192
        count = int(min(rng.choice([1, 4, 20, 100]), max(0.45 * canvas.rate / hertz, 1)))
        harmonics = np.zeros(size // 2 + 1, dtype=np.complex128)
        levels = 10 ** (rng.normal(0, 8, count) / 20) / np.arange(1, count + 1) ** rng.uniform(
            0, 1.5
        )
        harmonics[1 : count + 1] = levels * np.exp(2j * np.pi * rng.random(count))
        period = np.fft.irfft(harmonics).astype(np.float32)
        drift = canvas.envelope(rng.uniform(0.2, 1.5), rng.choice([0, 0.05, 0.6]))
        phase = np.cumsum(drift, dtype=np.float64) * (hertz * size / canvas.rate)
        tone: Samples = period[phase.astype(np.int64) % size]
        if self.chance(0.3):
            gate = np.arange(canvas.length, dtype=np.float32) * np.float32(
                log_uniform(rng, 0.5, 8) / canvas.rate
            )
            tone = tone * np.clip(
                20 * (np.sin(2 * np.pi * gate) + rng.uniform(-0.7, 0.7)), 0, 1
            ).astype(np.float32)
        return tone

    def _impacts(self) -> Samples:
        """Clicks, knocks and clinks: decaying bursts of noise or of a few partials."""
        canvas, rng = self.canvas, self.rng
        decay = log_uniform(rng, 0.002, 0.08)
        time = np.arange(round(6 * decay * canvas.rate)) / canvas.rate
        partials = np.exp(rng.uniform(np.log(150), np.log(0.45 * canvas.rate), (5, 1)))
        ring = np.sin(2 * np.pi * partials * time).sum(axis=0) * rng.choice([0, 0, 2])
        impacts = np.zeros(canvas.length, dtype=np.float32)
        for start in rng.integers(
            canvas.length - len(time), size=round(log_uniform(rng, 1, 10) * canvas.seconds)
        ):
            burst = (ring + rng.standard_normal(len(time))) * np.exp(-time / decay)
            impacts[start : start + len(time)] += burst * amplitude(rng.normal(0, 5))
        return self._finish(canvas.stretch(impacts), 8, rng.uniform(-6, 2), 0.4)
