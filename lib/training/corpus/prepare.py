"""From a source's files to clips: decoded, trimmed, and for targets, cleaned."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np
import soundfile
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft, ndimage

from corpus.manifest import Source
from corpus.store import FULL_RATE, WIDE_RATE, Clip, Samples, resampled

HOP_SECONDS = 0.016
RUMBLE_HZ = 55
FULL_BAND_HZ = 10000
LEAST_FLOOR_DB = 36  # speech with louder pauses makes a bad target
LONGEST_SECONDS = {"music": 75, "noise": 300, "room": 1.5}
KEPT_PAUSE_HOPS = 12


def through_ffmpeg(data: bytes, container: str, rate: int) -> Samples:
    to_mono = av.AudioResampler("flt", "mono", rate)
    with av.open(io.BytesIO(data), "r", container) as file:
        frames = [out for frame in file.decode(audio=0) for out in to_mono.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32)


def decode(path: str, data: bytes, seconds: float) -> tuple[Samples, int]:
    """The first channel, since a downmix of spaced microphones is a comb filter."""
    if path.endswith(".g722"):
        return through_ffmpeg(data, "g722", WIDE_RATE), WIDE_RATE
    with soundfile.SoundFile(io.BytesIO(data)) as file:
        rate = file.samplerate
        if path.endswith(".opus"):  # libsndfile stops part of the way through some
            return through_ffmpeg(data, "ogg", rate), rate
        return file.read(round(seconds * rate), "float32", always_2d=True)[:, 0], rate


def read_file(path: Path, rate: int) -> Samples:
    return resampled(*decode(path.name, path.read_bytes(), LONGEST_SECONDS["noise"]), rate)


class Spectrogram:
    def __init__(self, samples: Samples, rate: int) -> None:
        self.hop = round(HOP_SECONDS * rate)
        self.window = np.sin(np.pi * (np.arange(2 * self.hop) + 0.5) / (2 * self.hop)).astype("f")
        frames = sliding_window_view(np.pad(samples, (self.hop, 2 * self.hop)), 2 * self.hop)
        self.bins = fft.rfft(frames[:: self.hop] * self.window)
        self.hertz = fft.rfftfreq(2 * self.hop, 1 / rate)
        self.power = np.square(np.abs(self.bins)) + np.float32(1e-20)
        self.energy = self.power[:, self.hertz > 100].sum(axis=1)
        audible = self.energy[self.energy > self.energy.max() * 1e-9]
        self.quiet, self.loud = np.quantile(audible, [0.07, 0.93])

    def is_full_band(self) -> bool:
        return bool(self.power[:, self.hertz > FULL_BAND_HZ].sum() > 1e-6 * self.power.sum())

    def without_floor(self) -> Samples:
        """A target with a noise floor would teach the network to keep noise.

        The floor is measured in the quietest frames, and removed with a smooth, non-causal gain.
        Long pauses at the ends go too, and with them most clicks of a recording button.
        """
        bins = self.bins * (self.hertz >= RUMBLE_HZ)
        pauses = (self.energy <= min(2 * self.quiet, self.loud * 3e-3)) & (
            self.energy > self.quiet / 10
        )
        if pauses.any():
            snr = ndimage.uniform_filter(self.power / self.power[pauses].mean(axis=0), (5, 3))
            bins *= np.clip(1 - 2 / np.maximum(snr, 1e-6), 0.05, 1)
        voiced = np.flatnonzero(ndimage.median_filter(self.energy, 7) > self.loud * 1e-2)
        if len(voiced):
            bins = bins[max(voiced[0] - KEPT_PAUSE_HOPS, 0) : voiced[-1] + 2 * KEPT_PAUSE_HOPS]
        frames = fft.irfft(bins) * self.window
        return np.asarray((frames[1:, : self.hop] + frames[:-1, self.hop :]).ravel(), np.float32)


def prepare(source: Source, files: Iterable[tuple[str, bytes]]) -> Iterator[Clip]:
    seconds = 0.0
    for path, data in files:
        if not data:
            continue
        try:
            samples, rate = decode(path, data, LONGEST_SECONDS.get(source.kind, 60))
        except soundfile.LibsndfileError as error:
            print(f"{source.name}: left out {path}: {error.error_string}")
            continue
        if len(samples) < 0.04 * rate or np.ptp(samples) == 0:
            continue
        stored_rate = FULL_RATE if rate > 2 * FULL_BAND_HZ else WIDE_RATE
        samples = resampled(samples - samples.mean(), rate, stored_rate)
        spectrogram = Spectrogram(samples, stored_rate)
        floor_db = float(10 * np.log10(spectrogram.loud / spectrogram.quiet))
        if source.kind == "speech" and floor_db < LEAST_FLOOR_DB:
            continue
        held_out = source.holds_out(path)
        # Held-out speech stays as it was recorded, as in public test sets.
        if source.kind in ("speech", "voice") and not held_out:
            samples = spectrogram.without_floor()
        seconds += len(samples) / stored_rate
        if not spectrogram.is_full_band():
            samples, stored_rate = resampled(samples, stored_rate, WIDE_RATE), WIDE_RATE
        yield Clip(path, source.group_of(path), held_out, samples, stored_rate, floor_db)
        if seconds > 60 * source.minutes:
            return
