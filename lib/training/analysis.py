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
NOISY, CLEAN, CROSS = range(BIN_FEATURES, BIN_FEATURES + 3)
WIDEBAND_HZ = 8000
# Above the wide band the loss looks at a sample of the bins.
HIGH_BIN_STRIDE = 10


def address(array: Samples | Tensor) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.data_ptr() if isinstance(array, Tensor) else array.ctypes.data)


@dataclass
class Frames:
    """Shaped (clip, frame, ...)."""

    inputs: list[Tensor]  # of the bands, and for `deep`, of the lowest bins
    bins: Tensor  # the bin features, noisy power, clean power, Re(noisy * conj(clean))


class Analyzer:
    """One rate and latency."""

    def __init__(self, module: Path, rate: int, latency_ms: int) -> None:
        self.library = ctypes.CDLL(str(module))
        self.rate = rate
        self.latency_ms = latency_ms
        sizes = torch.zeros(4, dtype=torch.int32)
        self.library.quell_training_framing(rate, latency_ms, address(sizes))
        self.hop, self.length, bins, self.hops_per_step = (int(size) for size in sizes)

        positions = torch.zeros(bins)
        self.library.quell_training_band_positions(rate, latency_ms, address(positions))
        index = torch.arange(bins - 1)
        hertz = index * (rate / 2 / (bins - 1))
        self.chosen = index[(hertz < WIDEBAND_HZ) | (index % HIGH_BIN_STRIDE == 0)].int()
        self.hertz = hertz[self.chosen]
        distance = positions[self.chosen] - torch.arange(BAND_SLOTS)[:, None]
        self.interpolation = (1 - distance.abs()).clamp(min=0)  # (band, bin)

    def allocate(self, clips: int, frames: int, fine: bool) -> Frames:
        sizes = (INPUTS, FINE_INPUTS) if fine else (INPUTS,)
        return Frames(
            [torch.empty(clips, frames, size, dtype=torch.bfloat16) for size in sizes],
            torch.empty(clips, frames, CROSS + 1, len(self.chosen)),
        )

    def analyze(
        self, noisy: Samples, clean: Samples, keep_music: bool, frames: Frames, clip: int
    ) -> None:
        """Fills one clip of `frames`. Like a stream's, its first frame holds a single hop."""
        lead = np.zeros(self.length - self.hop, dtype=np.float32)
        noisy, clean = (np.concatenate([lead, x, lead], dtype=np.float32) for x in (noisy, clean))
        inputs = [torch.empty(x.shape[1:]) for x in frames.inputs]
        self.library.quell_training_analyze(
            self.rate,
            self.latency_ms,
            keep_music,
            address(noisy),
            address(clean),
            frames.bins.shape[1],
            address(self.chosen),
            len(self.chosen),
            address(inputs[0]),
            address(inputs[1]) if len(inputs) > 1 else None,
            address(frames.bins[clip]),
        )
        for batch, values in zip(frames.inputs, inputs, strict=True):
            batch[clip] = values
