"""Trains the learned estimator on a folder of speech and one of noise. Run it again to resume."""

import argparse
import ctypes
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

import corpus
from library import Analyzer
from losses import Loss, speech_activity
from mixtures import Mixer
from network import Network, fresh_state
from weights import write_reference, write_weights

CLIPS = 32
CHUNK_FRAMES = 128  # how far gradients flow back
CHUNKS_PER_CLIP = {8: 8, 16: 6, 20: 5, 32: 3}  # by latency
# Rate, latency and share of the steps. Each row is a batch under way, so that the steps in a row
# see different clips.
FRAMINGS = (
    *[(16000, 20, 0.16)] * 4,
    (48000, 20, 0.13),
    (8000, 20, 0.04),
    (16000, 8, 0.07),
    (16000, 16, 0.02),
    (16000, 32, 0.06),
    (48000, 8, 0.02),
    (48000, 32, 0.02),
)
CONTINUED_SHARE = 0.25  # of clips start from the state that the last one left, as in a long call
MATRIX_RATE = 0.01
BIAS_RATE = 0.002
WEIGHT_DECAY = 0.01
WARM_UP_STEPS = 100
DECAY_SHARE = 0.7
CHECKPOINT_STEPS = 1000


def losses(network: Network, mixer: Mixer, analyzer: Analyzer) -> Iterator[Tensor]:
    """The loss on one chunk after another, without end."""
    loss = Loss(analyzer)
    frames = analyzer.allocate(CLIPS, CHUNKS_PER_CLIP[analyzer.latency_ms] * CHUNK_FRAMES)
    state = fresh_state(CLIPS)
    # The same sound then has the same power per bin at every rate.
    scale = np.float32((16000 / analyzer.rate) ** 0.5)
    while True:
        for clip in range(CLIPS):
            noisy, clean = mixer.pair()
            analyzer.analyze(noisy * scale, clean * scale, frames, clip)
        active = speech_activity(frames.bins)
        keep = (torch.rand(1, CLIPS, 1) < CONTINUED_SHARE).float()
        state = [(hidden * keep, cell * keep) for hidden, cell in state]
        for chunk in zip(
            *(x.split(CHUNK_FRAMES, 1) for x in (frames.inputs, frames.bins, active)), strict=True
        ):
            with torch.autocast("cpu"):
                outputs, state = network(chunk[0], state)
            yield loss(outputs, chunk[1], chunk[2])


def rate_factor(step: int, steps: int) -> float:
    return min((step + 1) / WARM_UP_STEPS, 1, (steps - step) / (DECAY_SHARE * steps))


def keep_freed_memory() -> None:
    """Otherwise glibc maps every large array afresh, and page faults take a third of the time."""
    trim_threshold, mmap_threshold = -1, -3
    for option in (trim_threshold, mmap_threshold):
        ctypes.CDLL(None).mallopt(option, 1 << 30)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("noise", type=Path)
    parser.add_argument("work", type=Path, help="for the checkpoint and the results")
    parser.add_argument(
        "--module", type=Path, default=Path("build/lib/training/libquell-training.so")
    )
    parser.add_argument("--steps", type=int, default=75000)
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    keep_freed_memory()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    args.work.mkdir(parents=True, exist_ok=True)

    network = Network()
    matrices = [p for p in network.parameters() if p.ndim == 2]
    biases = [p for p in network.parameters() if p.ndim == 1]
    optimizers = {
        torch.optim.Muon(matrices, weight_decay=WEIGHT_DECAY): MATRIX_RATE,
        torch.optim.Adam(biases): BIAS_RATE,
    }
    checkpoint = args.work / "checkpoint.pt"
    first_step = 0
    if checkpoint.exists():
        first_step, *states = torch.load(checkpoint)
        for owner, state in zip((network, *optimizers), states, strict=True):
            owner.load_state_dict(state)

    rng = np.random.default_rng([args.seed, first_step])
    recordings = corpus.load(args.speech, args.noise, args.work / "corpus.pickle")
    mixers = {rate: Mixer(rng, recordings, rate) for rate in sorted({row[0] for row in FRAMINGS})}
    batches = [
        losses(network, mixers[rate], Analyzer(args.module, rate, latency))
        for rate, latency, _ in FRAMINGS
    ]

    start, total = time.process_time(), 0.0
    for step in range(first_step, args.steps):
        loss = next(batches[rng.choice(len(FRAMINGS), p=[row[2] for row in FRAMINGS])])
        network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.3, error_if_nonfinite=True)
        for optimizer, rate in optimizers.items():
            optimizer.param_groups[0]["lr"] = rate * rate_factor(step, args.steps)
            optimizer.step()
        total += loss.item()

        if (step + 1) % CHECKPOINT_STEPS == 0 or step + 1 == args.steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                [step + 1, *(owner.state_dict() for owner in (network, *optimizers))], partial
            )
            partial.replace(checkpoint)
            write_weights(network, args.work / "weights.bin")
            write_reference(network, args.module, args.work / "learned_reference.txt")
            mean = total / (step % CHECKPOINT_STEPS + 1)
            print(
                f"step {step + 1}: loss {mean:.4f}, {time.process_time() - start:.0f} s", flush=True
            )
            total = 0


if __name__ == "__main__":
    main()
