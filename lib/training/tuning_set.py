"""Writes the speech and noise on which the classical estimators' defaults and presets are chosen.

OUT gets fit/ and check/, each with clean/ and noise/. They share no recording, and since files are
named by speaker and split by name, hardly a speaker.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import signal

from corpus.prepare import read_file

Samples = NDArray[np.float64]

RATE = 16000
SENTENCES = 96
RECORDED_NOISES = 31
NOISE_SAMPLES = 12 * RATE


def recordings(rng: Generator, folder: Path, half: int, seconds: float) -> Iterator[Samples]:
    """In random order, from one half of each subfolder: the start of those that are long enough."""
    paths: list[Path] = []
    for subfolder in sorted(path for path in folder.iterdir() if path.is_dir()):
        names = sorted(subfolder.iterdir())
        paths += names[len(names) // 2 :] if half else names[: len(names) // 2]
    for index in rng.permutation(len(paths)):
        if soundfile.info(paths[index]).duration >= seconds:
            yield read_file(paths[index], RATE)[:NOISE_SAMPLES].astype(np.float64)


def filtered(samples: Samples, kind: str, hertz: float, order: int) -> Samples:
    return signal.sosfilt(signal.butter(order, hertz, kind, fs=RATE, output="sos"), samples)


def sentences(rng: Generator, folder: Path, half: int, abrupt: float) -> Iterator[Samples]:
    """Without rumble, and only those with quiet pauses: a noisy target rewards keeping noise."""
    for recording in recordings(rng, folder, half, 2.5):
        speech = filtered(recording[: 8 * RATE], "highpass", 60, 4)
        power = np.mean(speech[: len(speech) // 512 * 512].reshape(-1, 512) ** 2, axis=1)
        quiet, loud = np.quantile(power, [0.05, 0.9])
        if quiet < 10**-3.5 * loud:
            # Some begin with the first word, as a call or an edited recording does.
            first_word = 512 * int(np.argmax(power > 0.1 * loud))
            yield speech[first_word:] if rng.random() < abrupt else speech


def babble(rng: Generator, talkers: Iterator[Samples], count: int) -> Samples:
    voices = (np.resize(voice / voice.std(), NOISE_SAMPLES) for voice in islice(talkers, count))
    crowd = np.sum([np.roll(voice, rng.integers(NOISE_SAMPLES)) for voice in voices], axis=0)
    room = rng.standard_normal(RATE // 2) * np.exp(-np.arange(RATE // 2) / (0.07 * RATE))
    return signal.fftconvolve(crowd, room)[RATE // 2 : NOISE_SAMPLES]


def drone(rng: Generator, hertz: float, order: int, sway_db: float) -> Samples:
    """A fan or the inside of a vehicle: noise that falls with frequency, and swells slowly."""
    noise = filtered(rng.standard_normal(NOISE_SAMPLES), "lowpass", hertz, order)
    sway = signal.resample(rng.normal(0, sway_db, 12), NOISE_SAMPLES)
    return (noise + 0.01 * noise.std() * rng.standard_normal(NOISE_SAMPLES)) * 10 ** (sway / 20)


def write(folder: Path, sounds: list[Samples]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for index, sound in enumerate(sounds):
        soundfile.write(folder / f"{index:03}.wav", 0.03 * sound / sound.std(), RATE, "FLOAT")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of folders")
    parser.add_argument("noise", type=Path, help="a folder of folders")
    parser.add_argument("out", type=Path)
    parser.add_argument(
        "--abrupt", type=float, default=0.5, help="the share of sentences with no pause before them"
    )
    args = parser.parse_args()

    for half, name in enumerate(("fit", "check")):
        rng = np.random.default_rng(half)
        talkers = sentences(rng, args.speech, half, args.abrupt)
        write(args.out / name / "clean", list(islice(talkers, SENTENCES)))
        noises = list(islice(recordings(rng, args.noise, half, 8), RECORDED_NOISES))
        noises += [babble(rng, talkers, count) for count in (6, 8, 12, 16, 24, 32)]
        noises += [drone(rng, rng.uniform(40, 200), 2, 2) for _ in range(5)]
        noises += [drone(rng, rng.uniform(100, 2000), 1, 0.5) for _ in range(5)]
        write(args.out / name / "noise", [noises[i] for i in rng.permutation(len(noises))])


if __name__ == "__main__":
    main()
