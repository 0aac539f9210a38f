"""Measures what the quality scores do not show, on the corpus's held-out part."""

import argparse
from collections.abc import Iterable
from itertools import product
from pathlib import Path

import numpy as np
from scipy import fft

import quell

from corpus.prepare import read_file
from corpus.store import WIDE_RATE, Samples, of_kind, rms
from mixing.canvas import amplitude, unit
from validation import HeldOut

RATE = WIDE_RATE
HOP = RATE // 100
LOW_CUT_HZ = 60
CLIPS = 60


def ratio_db(over: Samples, under: Samples) -> float:
    return float(20 * np.log10(rms(over) / rms(under)))


def above_low_cut(samples: Samples) -> Samples:
    spectrum = fft.rfft(samples)
    spectrum[: LOW_CUT_HZ * len(samples) // RATE + 1] = 0
    return np.asarray(fft.irfft(spectrum, len(samples)))


def voice_probabilities(estimator: str, samples: Samples) -> list[float]:
    """One after each hop."""
    stream = quell.Suppressor(RATE, estimator=estimator)
    readings = []
    for block in samples[: len(samples) // HOP * HOP].reshape(-1, HOP):
        stream.process(block)
        readings.append(stream.meters.voice_probability)
    return readings


def voice_accuracy(estimator: str, pairs: Path, without_rumble: bool) -> str:
    """Speech is a clean 20 ms frame within 40 dB of its file's loudest."""
    said, truth = [], []
    for path in sorted((pairs / "noisy").iterdir()):
        said.append(np.array(voice_probabilities(estimator, read_file(path, RATE))) > 0.5)
        clean = read_file(pairs / "clean" / path.name, RATE)[: len(said[-1]) * HOP]
        clean = above_low_cut(clean) if without_rumble else clean
        energy = np.convolve(np.square(clean).reshape(-1, HOP).sum(axis=1), [1, 1])[:-1]
        truth.append(energy > 1e-4 * energy.max())
    voiced, speech = np.concatenate(said), np.concatenate(truth)
    return f"{voiced[speech].mean():.1%} of speech, {1 - voiced[~speech].mean():.1%} of pauses"


def distortion(network: str, recordings: Iterable[Samples]) -> str:
    ratios = [
        ratio_db(above_low_cut(x), above_low_cut(x - quell.enhance(x, RATE, estimator=network)))
        for x in recordings
    ]
    return f"mean {np.mean(ratios):.1f} dB, worst {min(ratios):.1f} dB, {len(ratios)} files"


def reverberant(held_out: HeldOut, speech: Samples) -> Samples:
    canvas = held_out.canvas
    padded = np.pad(speech[: 5 * RATE], (0, canvas.length))[: canvas.length]
    return canvas.samples(canvas.reverberated(canvas.spectrum(padded)))


def fall_between_words(network: str, speech: list[Samples], noise: Samples) -> float:
    """In a second's pause between two stretches of speech, with the noise 10 dB under them."""
    falls = []
    for index, talk in enumerate(speech):
        words = unit(talk[: 2 * RATE])
        clean = np.concatenate([words, np.zeros(RATE, dtype=np.float32), words])
        noisy = clean + amplitude(-10) * np.resize(np.roll(unit(noise), index * RATE), len(clean))
        pause = slice(len(words) + 2 * HOP, len(words) + RATE - 2 * HOP)
        output = quell.enhance(noisy, RATE, estimator=network)
        falls.append((rms(noisy[pause]) ** 2, rms(output[pause]) ** 2))
    before, after = np.sum(falls, axis=0)
    return float(10 * np.log10(before / after))


def recovery(estimator: str) -> str:
    """White noise at -30 dBFS: its fall at the start, and the time to fall 9 dB after a change."""
    rng = np.random.default_rng(1)
    noise = amplitude(-30) * rng.standard_normal(20 * RATE, dtype=np.float32)
    start = ratio_db(
        noise[: RATE // 4], quell.enhance(noise[:RATE], RATE, estimator=estimator)[: RATE // 4]
    )
    dither = (rng.integers(-1, 2, 5 * RATE) / 32768).astype(np.float32)
    seconds = []
    for before in (amplitude(-30) * noise[-5 * RATE :], dither):
        output = quell.enhance(np.concatenate([before, noise]), RATE, estimator=estimator)
        output = output[len(before) :]
        tenths = zip(np.split(noise, 200), np.split(output, 200), strict=True)
        loud = [i + 1 for i, pair in enumerate(tenths) if ratio_db(*pair) < 9]
        seconds.append(max(loud, default=0) / 10)
    return f"first 250 ms {start:.1f} dB, 30 dB rise {seconds[0]} s, unmute {seconds[1]} s"


def report_held_out(network: str, held_out: HeldOut) -> None:
    speech = [held_out.speech() for _ in range(CLIPS)]
    print(f"clean speech, held out: {distortion(network, speech)}")
    in_rooms = (reverberant(held_out, x) for x in speech)
    print(f"clean speech, in rooms: {distortion(network, in_rooms)}")
    keyboards = [each for each in held_out.collections if each.name == "mechvibes"]
    for keys in of_kind(keyboards, "noise"):
        fall = fall_between_words(network, speech[::4], keys.samples(RATE))
        print(f"between words, {keys.path}: {fall:.1f} dB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("pairs", type=Path, nargs="*", help="folders with clean/ and noisy/")
    parser.add_argument("--network", default="learned", help="or deep")
    args = parser.parse_args()

    for estimator in quell.SETTINGS["estimator"].choices:
        print(f"recovery, {estimator}: {recovery(estimator)}")
    for pairs in args.pairs:
        for estimator, without_rumble in product((args.network, "regional"), (False, True)):
            labels = "labels above the low cut" if without_rumble else "full-band labels"
            accuracy = voice_accuracy(estimator, pairs, without_rumble)
            print(f"voice, {pairs.name}, {estimator}, {labels}: {accuracy}")
        references = (read_file(path, RATE) for path in sorted((pairs / "clean").iterdir()))
        print(f"clean speech, {pairs.name}: {distortion(args.network, references)}")
    report_held_out(args.network, HeldOut(args.corpus, RATE))


if __name__ == "__main__":
    main()
