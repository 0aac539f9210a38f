"""Batches of analysed clips, at every framing that the library has."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.utils import data

from analysis import Analyzer, Frames
from corpus import store
from mixing.mixer import CLIP_SECONDS, Mixer

CHUNK_FRAMES = 128  # how far gradients flow back
MOST_CHUNKS = 8
ACTIVE_WITHIN_DB = 40
# Rate and latency, and their share of the batches.
FRAMINGS = {
    (16000, 20): 0.59,
    (14000, 20): 0.06,  # its bins are about as far apart as at 44.1 kHz
    (48000, 20): 0.14,
    (8000, 20): 0.05,
    (16000, 8): 0.04,
    (48000, 8): 0.01,
    (16000, 16): 0.02,
    (16000, 32): 0.08,
    (48000, 32): 0.01,
}


class Targets(NamedTuple):
    noisy: Tensor  # (clip, frame, sample of its hop)
    clean: Tensor
    active: Tensor  # 1 for the frames that hold a target
    voiced: Tensor  # and for those that hold a voice


@dataclass
class Batch:
    framing: tuple[int, int]
    frames: Frames
    targets: Targets

    def chunks(self, device: str) -> Iterator[tuple[Frames, Targets]]:
        def cut(*tensors: Tensor) -> Iterator[tuple[Tensor, ...]]:
            return zip(*(x.to(device).split(CHUNK_FRAMES, 1) for x in tensors), strict=True)

        frames = cut(*self.frames.inputs, self.frames.features, self.frames.spectra)
        for (*inputs, features, spectra), targets in zip(frames, cut(*self.targets), strict=True):
            yield Frames(inputs, features, spectra), Targets(*targets)


def activity(samples: store.Samples, hop: int, frames: int) -> Tensor:
    """1 for the frames near the clip's loudest."""
    hops = samples[: frames * hop].reshape(frames, hop)
    energy = np.convolve(np.einsum("ij,ij->i", hops, hops) / hop, [0.5, 0.5])[:frames]
    return torch.from_numpy(energy > max(energy.max(), 1) * 10 ** (-ACTIVE_WITHIN_DB / 10))


def make_batch(mixer: Mixer, analyzer: Analyzer, clips: int, fine: bool) -> Batch:
    chunks = round(CLIP_SECONDS * analyzer.rate) // analyzer.hop // CHUNK_FRAMES
    length = min(chunks, MOST_CHUNKS) * CHUNK_FRAMES
    frames = analyzer.allocate(clips, length, fine)
    noisy, clean = torch.empty(2, clips, length, analyzer.hop)
    active, voiced = torch.empty(2, clips, length)
    # The same sound then has the same power per bin at every rate.
    scale = np.float32((16000 / analyzer.rate) ** 0.5)
    for clip in range(clips):
        pair = mixer.pair()
        for batch, samples in ((noisy, pair.noisy), (clean, pair.clean)):
            np.multiply(samples[: length * analyzer.hop], scale, out=batch[clip].numpy().ravel())
        analyzer.analyze(noisy[clip].numpy().ravel(), pair.keep_music, frames, clip)
        active[clip] = activity(pair.clean, analyzer.hop, length)
        voiced[clip] = active[clip] * activity(pair.voice, analyzer.hop, length)
    return Batch(
        (analyzer.rate, analyzer.latency_ms), frames, Targets(noisy, clean, active, voiced)
    )


class Batches(data.IterableDataset):
    def __init__(self, corpus: Path, module: Path, clips: int, fine: bool, seed: list[int]) -> None:
        self.corpus = corpus
        self.module = module
        self.clips = clips
        self.fine = fine
        self.seed = seed

    def __iter__(self) -> Iterator[Batch]:
        worker = data.get_worker_info()
        rng = np.random.default_rng([*self.seed, worker.id if worker else 0])
        corpus = store.load(self.corpus, held_out=False)
        mixers = {rate: Mixer(rng, corpus, rate) for rate in sorted({rate for rate, _ in FRAMINGS})}
        analyzers = [Analyzer(self.module, *framing) for framing in FRAMINGS]
        while True:
            analyzer = analyzers[rng.choice(len(analyzers), p=list(FRAMINGS.values()))]
            yield make_batch(mixers[analyzer.rate], analyzer, self.clips, self.fine)
