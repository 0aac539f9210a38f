"""Sounds of the voice that open recordings lack, made from speech with the WORLD vocoder."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyworld
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import ndimage

from corpus.store import Samples

FRAMES_PER_SECOND = 100

Track = NDArray[np.float64]


@dataclass
class Voice:
    pitch: Track  # Hz; 0 where unvoiced
    envelope: Track  # (frame, bin), power
    aperiodicity: Track  # (frame, bin), 0 to 1
    rate: int

    def at(self, frames: NDArray[np.int64]) -> "Voice":
        return Voice(
            self.pitch[frames], self.envelope[frames], self.aperiodicity[frames], self.rate
        )

    def vowel(self, rng: Generator, seconds: float) -> "Voice":
        """A loud voiced moment, drawn out."""
        loudness = self.envelope.sum(axis=1) * ndimage.minimum_filter1d(self.pitch > 0, 7)
        centre = rng.choice(np.argsort(loudness)[-20:])
        path = centre + wander(rng, round(seconds * FRAMES_PER_SECOND), 2).clip(-2, 2)
        held = self.at(path.round().astype(np.int64).clip(0, len(self.pitch) - 1))
        smooth = ndimage.uniform_filter1d(held.envelope, 15, axis=0).clip(1e-16)
        return replace(held, envelope=smooth / smooth.sum(axis=1, keepdims=True))

    def effortful(self, rng: Generator, effort: float) -> "Voice":
        """Vocal effort, from 0 to 1, raises the formants and flattens the spectrum."""
        bins = np.arange(self.envelope.shape[1])
        shifted = (bins / (1 + effort * rng.uniform(0, 0.45))).astype(np.int64)
        hertz = bins * self.rate / 2 / bins[-1]
        tilt = (hertz.clip(250, rng.uniform(1500, 4000)) / 1000) ** (effort * rng.uniform(0, 4))
        return replace(self, envelope=self.envelope[:, shifted] * tilt)

    def breathy(self, amount: float) -> "Voice":
        return replace(self, aperiodicity=np.maximum(self.aperiodicity, amount))

    def samples(self) -> Samples:
        tracks = (np.ascontiguousarray(x) for x in (self.pitch, self.envelope, self.aperiodicity))
        audio = pyworld.synthesize(*tracks, self.rate, 1000 / FRAMES_PER_SECOND)
        return np.asarray(audio / (audio.std() + 1e-12), np.float32)


def analyze(samples: Samples, rate: int) -> Voice:
    audio = samples.astype(np.float64)
    pitch, times = pyworld.dio(audio, rate, frame_period=1000 / FRAMES_PER_SECOND)
    envelope = pyworld.cheaptrick(audio, pitch, times, rate)
    return Voice(pitch, envelope, pyworld.d4c(audio, pitch, times, rate), rate)


def wander(rng: Generator, length: int, turns: float) -> Track:
    """A random curve of about unit spread."""
    knots = rng.standard_normal(round(turns) + 2)
    return np.interp(np.linspace(0, len(knots) - 1, length), np.arange(len(knots)), knots)


def faded(rng: Generator, samples: Samples, rate: int) -> Samples:
    time = np.arange(len(samples)) / rate
    rise, fall = rng.uniform(0.005, 0.12), rng.uniform(0.02, 0.3)
    shape = np.minimum(time / rise, time[::-1] / fall).clip(0, 1) ** 2
    return np.asarray(samples * shape * np.exp(0.25 * wander(rng, len(time), 4)), np.float32)


def pitched(rng: Generator, voice: Voice) -> Samples:
    """Children, falsetto and shouting; now and then a very low voice."""
    hertz = rng.uniform(50, 80) if rng.random() < 0.1 else np.exp(rng.uniform(5.5, 6.7))
    contour = voice.pitch / np.median(voice.pitch[voice.pitch > 0])
    moved = replace(voice, pitch=hertz * contour ** rng.uniform(0.1, 1.1))
    slowed = np.arange(0, len(voice.pitch), rng.uniform(0.6, 1.1)).astype(np.int64)
    return moved.at(slowed).effortful(rng, rng.choice([0, rng.random()])).samples()


def whispered(rng: Generator, voice: Voice) -> Samples:
    return replace(voice, pitch=0 * voice.pitch).effortful(rng, rng.uniform(0.1, 0.8)).samples()


def sung(rng: Generator, voice: Voice) -> Samples:
    """The words on a tune with drawn-out vowels, or one long note."""
    if rng.random() < 0.4:
        voice = voice.vowel(rng, rng.uniform(1.5, 8))
        voice.pitch = np.ones_like(voice.pitch)
        note_frames = int(rng.choice([40, 1000]))
    else:
        dwell = np.where(voice.pitch > 0, rng.integers(2, 6), 1)
        voice = voice.at(np.repeat(np.arange(len(dwell)), dwell)[:800])
        note_frames = int(rng.integers(20, 80))
    length = len(voice.pitch)
    notes = np.repeat(rng.integers(-3, 4, length // note_frames + 1).cumsum(), note_frames)
    semitones = ndimage.uniform_filter1d(notes[:length].clip(-9, 9).astype(float), 7)
    cycles = np.arange(length) * rng.uniform(4.5, 7) / FRAMES_PER_SECOND
    semitones += rng.choice([0, 0.2, 0.5, 1]) * np.sin(2 * np.pi * cycles)
    semitones += rng.uniform(0.03, 0.2) * wander(rng, length, length / 12)
    pitch = np.exp(rng.uniform(4.5, 6.8)) * 2 ** (semitones / 12) * (voice.pitch > 0)
    song = replace(voice, pitch=pitch).effortful(rng, rng.uniform(0, 0.7))
    return faded(rng, song.samples(), voice.rate)


def screamed(rng: Generator, voice: Voice) -> Samples:
    """High and rough: jitter, breath, amplitude modulation at 30 to 150 Hz, and subharmonics."""
    voice = voice.vowel(rng, rng.uniform(0.5, 3))
    length = len(voice.pitch)
    arch = rng.uniform(0, 0.6) * np.abs(np.linspace(-1, 1, length)) ** rng.uniform(2, 8)
    jitter = rng.uniform(0.002, 0.06) * rng.standard_normal(length)
    voice.pitch = np.exp(rng.uniform(5.4, 7.4) - arch + 0.07 * wander(rng, length, 4) + jitter)
    audio = voice.effortful(rng, 1).breathy(rng.uniform(0, 0.85)).samples()
    seconds = len(audio) / voice.rate
    pitch = np.interp(np.linspace(0, length - 1, len(audio)), np.arange(length), voice.pitch)
    subharmonic = np.sin(2 * np.pi * pitch.cumsum() / voice.rate / rng.choice([2, 3]))
    depth = wander(rng, len(audio), 3).clip(0, 0.9)
    roughness = rng.uniform(0, 0.7) * wander(rng, len(audio), seconds * rng.uniform(60, 300))
    audio = faded(rng, audio * (1 + depth * subharmonic) * np.exp(roughness), voice.rate)
    return np.tanh(audio * np.float32(np.exp(rng.uniform(-3, 0.7))))


def laughed(rng: Generator, voice: Voice) -> Samples:
    """One vowel in bursts that fall in pitch, with breath between them."""
    voice = voice.vowel(rng, rng.uniform(0.8, 3.5))
    length = len(voice.pitch)
    pace = rng.uniform(3, 7) * np.exp(0.15 * wander(rng, length, 5))
    burst = np.sin(np.pi * pace.cumsum() / FRAMES_PER_SECOND) ** 2
    fall = np.linspace(0, rng.uniform(0, 0.6), length)
    pitch = np.exp(rng.uniform(4.9, 6.6) + 0.3 * burst - fall + 0.1 * wander(rng, length, 12))
    voice.pitch = pitch * (burst > rng.uniform(0.2, 0.8))
    voice.envelope *= ((burst**3 + 10 ** rng.uniform(-3, -1)) * np.exp(-4 * fall))[:, None]
    laugh = voice.effortful(rng, rng.uniform(0, 0.7)).breathy(rng.uniform(0, 0.7))
    return faded(rng, laugh.samples(), voice.rate)


# Each style's function, and its weight among the sources of kind `voice`.
STYLES: dict[str, tuple[Callable[[Generator, Voice], Samples], float]] = {
    "pitched": (pitched, 6),
    "whispered": (whispered, 2.5),
    "sung": (sung, 6),
    "screamed": (screamed, 4),
    "laughed": (laughed, 2.5),
}
