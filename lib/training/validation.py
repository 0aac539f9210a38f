"""Writes noisy and clean pairs from the held-out audio, to choose models and defaults on."""

import argparse
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator

from corpus import store
from corpus.store import FULL_RATE, WIDE_RATE, Recording, Samples
from mixing.canvas import Canvas, amplitude, unit

SECONDS = 6
LEVEL_DB = -28
# A reference with audible noise of its own would reward leaving noise in.
LEAST_FLOOR_DB = 44


class HeldOut:
    """Speech as it was recorded, with its own noise floor, as in public test sets."""

    def __init__(self, corpus: Path, rate: int, least_floor_db: float = LEAST_FLOOR_DB) -> None:
        self.rng: Generator = np.random.default_rng(0)
        self.rate = rate
        self.least_floor_db = least_floor_db
        self.collections = store.load(corpus, held_out=True)
        self.canvas = Canvas(self.rng, rate, SECONDS, store.of_kind(self.collections, "room"))

    def draw(self, kind: str) -> Samples:
        """Each source of the kind is as likely as the root of its number of recordings."""
        stored = FULL_RATE if self.rate > WIDE_RATE else WIDE_RATE

        def usable(r: Recording) -> bool:
            clean = kind != "speech" or r.floor_db > self.least_floor_db
            return clean and r.seconds > 2 and stored in r.pcm

        sources = [list(filter(usable, c.recordings)) for c in self.collections if c.kind == kind]
        weights = np.sqrt([len(source) for source in sources])
        source = sources[self.rng.choice(len(sources), p=weights / weights.sum())]
        return source[self.rng.integers(len(source))].samples(self.rate)

    def speech(self) -> Samples:
        return unit(self.draw("speech")[: self.canvas.length])

    def noise(self, length: int) -> Samples:
        """A quarter of it is babble."""
        canvas = self.canvas
        if canvas.chance(0.75):
            return self._looped(self.draw("noise"), length)
        crowd = np.sum([self._looped(self.speech(), canvas.length) for _ in range(12)], axis=0)
        return self._looped(canvas.samples(canvas.reverberated(canvas.spectrum(crowd))), length)

    def _looped(self, samples: Samples, length: int) -> Samples:
        return unit(np.resize(np.roll(samples, self.rng.integers(len(samples))), length))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path, help="gets the folders clean/ and noisy/")
    parser.add_argument("--pairs", type=int, default=120)
    parser.add_argument("--rate", type=int, default=WIDE_RATE, choices=(WIDE_RATE, FULL_RATE))
    parser.add_argument("--floor", type=float, default=LEAST_FLOOR_DB, help="of the speech, in dB")
    args = parser.parse_args()

    held_out = HeldOut(args.corpus, args.rate, args.floor)
    for index in range(args.pairs):
        clean = held_out.speech()
        noisy = clean + held_out.noise(len(clean)) * amplitude(-held_out.rng.uniform(0, 20))
        for name, samples in (("clean", clean), ("noisy", noisy)):
            (args.out / name).mkdir(parents=True, exist_ok=True)
            path = args.out / name / f"{index:03}.wav"
            soundfile.write(path, samples * amplitude(LEVEL_DB), args.rate, subtype="FLOAT")


if __name__ == "__main__":
    main()
