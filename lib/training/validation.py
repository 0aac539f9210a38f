"""Writes noisy and clean pairs from the held-out files, to choose models and defaults on."""

import argparse
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator

from augment import Canvas, amplitude, unit
from corpus import Samples, decode, split

SECONDS = 6
LEVEL_DB = -28
PAUSE_DEPTH_DB = 44


def looped(rng: Generator, samples: Samples, length: int) -> Samples:
    return unit(np.resize(np.roll(samples, rng.integers(len(samples))), length))


def has_quiet_pauses(samples: Samples, rate: int) -> bool:
    """A reference with audible noise of its own would reward leaving noise in."""
    size = rate // 50
    energy = np.square(samples[: len(samples) // size * size]).reshape(-1, size).sum(axis=1)
    return bool(np.quantile(energy, 0.1) < energy.max() * 10 ** (-PAUSE_DEPTH_DB / 10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("noise", type=Path)
    parser.add_argument("out", type=Path, help="gets the folders clean/ and noisy/")
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--rate", type=int, default=16000)
    args = parser.parse_args()

    rng = np.random.default_rng(0)
    length = SECONDS * args.rate
    canvas = Canvas(rng, args.rate, length)
    speech, noise = (
        [x for path in split(folder)[1] if len(x := decode(path, args.rate)) > 3 * args.rate]
        for folder in (args.speech, args.noise)
    )
    references = [x for x in speech if has_quiet_pauses(x[:length], args.rate)]
    for index in range(args.pairs):
        # The speech stays as it was recorded, with its own noise floor, as in public test sets.
        clean = unit(references[index * len(references) // args.pairs][:length])
        if index % 4 == 0:
            crowd = sum(looped(rng, speech[i], length) for i in rng.choice(len(speech), 12))
            background = unit(
                canvas.samples(canvas.reverberated(canvas.stretch(np.asarray(crowd))))
            )
        else:
            background = looped(rng, noise[rng.integers(len(noise))], length)
        noisy = clean + unit(background[: len(clean)]) * amplitude(-rng.uniform(0, 20))
        for name, samples in (("clean", clean), ("noisy", noisy)):
            (args.out / name).mkdir(parents=True, exist_ok=True)
            path = args.out / name / f"{index:03}.wav"
            soundfile.write(path, samples * amplitude(LEVEL_DB), args.rate, subtype="FLOAT")


if __name__ == "__main__":
    main()
