"""Reads folders of speech and noise, cleans the speech, and splits off a validation part."""

import pickle
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import av
import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import ndimage, signal

Samples = NDArray[np.float32]

AUDIO_SUFFIXES = {".wav", ".flac", ".ogg", ".opus", ".mp3"}
VALIDATION_SHARE = 0.06
RUMBLE_HZ = 55
FULL_BAND_HZ = 11000


@dataclass
class Recording:
    samples: Samples  # mono, unit RMS
    rate: int
    folder: str
    full_band: bool


@dataclass
class Corpus:
    speech: list[Recording]
    noise: list[Recording]


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.dot(samples, samples) / len(samples) + 1e-30))


def decode(path: Path, rate: int) -> Samples:
    """Through FFmpeg, since libsndfile stops part of the way through some Opus files."""
    to_mono = av.AudioResampler("flt", "mono", rate)
    with av.open(str(path)) as file:
        frames = [out for frame in file.decode(audio=0) for out in to_mono.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32)


def read(path: Path, is_speech: bool) -> Recording:
    rate = soundfile.info(path).samplerate  # FFmpeg reports 48 kHz for every Opus file
    decoded = decode(path, rate)
    length = round(0.032 * rate)
    samples = np.pad(decoded, (0, length))
    hertz, _, spectrum = signal.stft(samples, rate, nperseg=length)
    power = np.abs(spectrum) ** 2 + 1e-20
    energy = power[hertz > 100].sum(axis=0)
    quiet, loud = np.quantile(energy[energy > energy.max() * 1e-9], [0.1, 0.9])
    if is_speech:
        # A target with a noise floor would teach the network to keep noise. The floor is
        # measured in the quietest frames and removed with a smooth, non-causal gain.
        floor = power[:, energy <= min(quiet, loud * 3e-3)]
        if floor.size:
            snr = ndimage.uniform_filter(power / floor.mean(axis=1, keepdims=True), (3, 5))
            spectrum *= np.clip(1 - 2 / np.maximum(snr, 1e-6), 0.1, 1)
        spectrum[hertz < RUMBLE_HZ] = 0
        samples = signal.istft(spectrum, rate, nperseg=length)[1]
    samples = samples[: len(decoded)].astype(np.float32)
    full_band = bool(power[hertz > FULL_BAND_HZ].sum() > 1e-6 * power.sum())
    return Recording(samples / np.float32(rms(samples)), rate, path.parent.name, full_band)


def split(folder: Path) -> tuple[list[Path], list[Path]]:
    """Holds out the end of each subfolder: names start with the speaker or the recording."""
    paths = sorted(p for p in folder.rglob("*") if p.suffix.lower() in AUDIO_SUFFIXES)
    training: list[Path] = []
    validation: list[Path] = []
    for _, group in groupby(paths, key=lambda path: path.parent):
        siblings = list(group)
        kept = len(siblings) - round(len(siblings) * VALIDATION_SHARE)
        training += siblings[:kept]
        validation += siblings[kept:]
    if not validation:
        raise SystemExit(f"{folder}: too few audio files ({len(paths)}) to hold any out")
    return training, validation


def load(speech: Path, noise: Path, cache: Path) -> Corpus:
    """Returns the training part. Decoding takes minutes, hence the cache."""
    if not cache.exists():
        decoded = Corpus(
            [read(path, is_speech=True) for path in split(speech)[0]],
            [read(path, is_speech=False) for path in split(noise)[0]],
        )
        partial = cache.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(decoded))
        partial.replace(cache)
    with cache.open("rb") as file:
        corpus: Corpus = pickle.load(file)
    return corpus
