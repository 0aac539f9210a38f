"""The library's own analysis, through the module that `frames.cc` builds."""

import ctypes
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from corpus.store import Samples

BAND_SLOTS = 64
INPUTS = 2 * BAND_SLOTS
BIN_FEATURES = 5
STRIPS = 12
FINE_FEATURES = 8
FINE_INPUTS = STRIPS * 8 * FINE_FEATURES


def address(array: Samples | Tensor) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.data_ptr() if isinstance(array, Tensor) else array.ctypes.data)


@dataclass
class Frames:
    """Shaped (clip, frame, ...)."""

    inputs: list[Tensor]  # of the bands, and for `deep`, of the lowest bins
    features: Tensor  # (feature, bin), in the wide band
    spectra: Tensor


class Analyzer:
    """One rate and latency."""

    def __init__(self, module: Path, rate: int, latency_ms: int) -> None:
        self.library = ctypes.CDLL(str(module))
        self.rate = rate
        self.latency_ms = latency_ms
        sizes = torch.zeros(5, dtype=torch.int32)
        self.library.quell_training_framing(rate, latency_ms, address(sizes))
        self.hop, self.length, self.bins, self.wideband_bins, self.hops_per_step = sizes.tolist()

        positions = torch.zeros(self.bins)
        self.library.quell_training_band_positions(rate, latency_ms, address(positions))
        distance = positions - torch.arange(BAND_SLOTS)[:, None]
        self.interpolation = (1 - distance.abs()).clamp(min=0)  # (band, bin)

        self.synthesis_window = window = torch.zeros(2 * self.hop)
        self.library.quell_training_synthesis_window(rate, latency_ms, address(window))

    def allocate(self, clips: int, frames: int, fine: bool) -> Frames:
        sizes = (INPUTS, FINE_INPUTS) if fine else (INPUTS,)
        return Frames(
            [torch.empty(clips, frames, size, dtype=torch.bfloat16) for size in sizes],
            torch.empty(clips, frames, BIN_FEATURES, self.wideband_bins),
            torch.empty(clips, frames, self.bins, dtype=torch.complex64),
        )

    def analyze(self, samples: Samples, keep_music: bool, frames: Frames, clip: int) -> None:
        """Fills one clip of `frames`. Like a stream's, its first frame holds a single hop."""
        lead = np.zeros(self.length - self.hop, dtype=np.float32)
        samples = np.concatenate([lead, samples, lead], dtype=np.float32)
        inputs = [torch.empty(x.shape[1:]) for x in frames.inputs]
        self.library.quell_training_analyze(
            self.rate,
            self.latency_ms,
            keep_music,
            address(samples),
            frames.spectra.shape[1],
            address(inputs[0]),
            address(inputs[1]) if len(inputs) > 1 else None,
            address(frames.features[clip]),
            address(frames.spectra[clip]),
        )
        for batch, values in zip(frames.inputs, inputs, strict=True):
            batch[clip] = values
