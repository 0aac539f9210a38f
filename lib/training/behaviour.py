"""Measures what the quality scores do not show, on the files that the trainer holds out."""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy import fft

from augment import Canvas, amplitude, unit
from corpus import Samples, decode, rms, split
from suppressor import Suppressor

RATE = 16000
HOP = RATE // 100
LOW_CUT_HZ = 60
ESTIMATORS = ("learned", "regional", "imcra", "mcra", "minimum-statistics", "mmse", "spp-mmse")

MakeSuppressor = Callable[..., Suppressor]


def ratio_db(over: Samples, under: Samples) -> float:
    return float(20 * np.log10(rms(over) / rms(under)))


def above_low_cut(samples: Samples) -> Samples:
    spectrum = fft.rfft(samples)
    spectrum[: LOW_CUT_HZ * len(samples) // RATE + 1] = 0
    return np.asarray(fft.irfft(spectrum, len(samples)))


def voice_accuracy(suppressor: Suppressor, pairs: Path, without_rumble: bool) -> str:
    """Speech is a clean 20 ms frame within 40 dB of its file's loudest."""
    said, truth = [], []
    for path in sorted((pairs / "noisy").iterdir()):
        said.append(suppressor.voice_probabilities(decode(path, RATE)) > 0.5)
        clean = decode(pairs / "clean" / path.name, RATE)[: len(said[-1]) * HOP]
        clean = above_low_cut(clean) if without_rumble else clean
        energy = np.convolve(np.square(clean).reshape(-1, HOP).sum(axis=1), [1, 1])[:-1]
        truth.append(energy > 1e-4 * energy.max())
    voiced, speech = np.concatenate(said), np.concatenate(truth)
    return f"{voiced[speech].mean():.1%} of speech, {1 - voiced[~speech].mean():.1%} of pauses"


def distortion(suppressor: Suppressor, recordings: Iterable[Samples]) -> str:
    ratios = [
        ratio_db(above_low_cut(x), above_low_cut(x - suppressor.clean(x))) for x in recordings
    ]
    return f"mean {np.mean(ratios):.1f} dB, worst {min(ratios):.1f} dB, {len(ratios)} files"


def reverberant(recordings: list[Samples]) -> list[Samples]:
    canvas = Canvas(np.random.default_rng(1), RATE, 6 * RATE)
    padded = (np.pad(x[: 5 * RATE], (0, canvas.length))[: canvas.length] for x in recordings)
    return [canvas.samples(canvas.reverberated(canvas.stretch(x))) for x in padded]


def fall_between_words(suppressor: Suppressor, speech: list[Samples], noise: Samples) -> float:
    """In a second's pause between two stretches of speech, with the noise 10 dB under them."""
    falls = []
    for index, talk in enumerate(speech):
        words = unit(talk[: 2 * RATE])
        clean = np.concatenate([words, np.zeros(RATE, dtype=np.float32), words])
        noisy = clean + amplitude(-10) * np.resize(np.roll(unit(noise), index * RATE), len(clean))
        pause = slice(len(words) + 2 * HOP, len(words) + RATE - 2 * HOP)
        falls.append((rms(noisy[pause]) ** 2, rms(suppressor.clean(noisy)[pause]) ** 2))
    before, after = np.sum(falls, axis=0)
    return float(10 * np.log10(before / after))


def recovery(suppressor: Suppressor) -> str:
    """White noise at -30 dBFS: its fall at the start, and the time to fall 9 dB after a change."""
    rng = np.random.default_rng(1)
    noise = amplitude(-30) * rng.standard_normal(20 * RATE, dtype=np.float32)
    start = ratio_db(noise[: RATE // 4], suppressor.clean(noise[:RATE])[: RATE // 4])
    dither = (rng.integers(-1, 2, 5 * RATE) / 32768).astype(np.float32)
    seconds = []
    for before in (amplitude(-30) * noise[-5 * RATE :], dither):
        output = suppressor.clean(np.concatenate([before, noise]))[len(before) :]
        tenths = zip(np.split(noise, 200), np.split(output, 200), strict=True)
        loud = [i + 1 for i, pair in enumerate(tenths) if ratio_db(*pair) < 9]
        seconds.append(max(loud, default=0) / 10)
    return f"first 250 ms {start:.1f} dB, 30 dB rise {seconds[0]} s, unmute {seconds[1]} s"


def report_held_out(make: MakeSuppressor, speech: Path, noise: Path) -> None:
    folders: dict[str, list[Samples]] = {}
    for path in split(speech)[1]:
        folders.setdefault(path.parent.name, []).append(decode(path, RATE))
    talk = [samples for recordings in folders.values() for samples in recordings]
    for name, recordings in (*folders.items(), ("all, reverberant", reverberant(talk))):
        print(f"clean speech, {name}: {distortion(make(), recordings)}")
    for path in split(noise)[1]:
        if len(samples := decode(path, RATE)) > 20 * RATE:
            fall = fall_between_words(make(), talk[::8], samples)
            print(f"between words, {path.relative_to(noise)}: {fall:.1f} dB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path)
    parser.add_argument("noise", type=Path)
    parser.add_argument("pairs", type=Path, nargs="*", help="folders with clean/ and noisy/")
    parser.add_argument("--library", type=Path, default=Path("build/lib/src/libquell.so"))
    args = parser.parse_args()
    make = partial(Suppressor, args.library, RATE)

    for estimator in ESTIMATORS:
        print(f"recovery, {estimator}: {recovery(make(estimator))}")
    for pairs in args.pairs:
        for estimator, without_rumble in product(ESTIMATORS[:2], (False, True)):
            labels = "labels above the low cut" if without_rumble else "full-band labels"
            accuracy = voice_accuracy(make(estimator), pairs, without_rumble)
            print(f"voice, {pairs.name}, {estimator}, {labels}: {accuracy}")
        references = (decode(path, RATE) for path in sorted((pairs / "clean").iterdir()))
        print(f"clean speech, {pairs.name}: {distortion(make(), references)}")
    report_held_out(make, args.speech, args.noise)


if __name__ == "__main__":
    main()
