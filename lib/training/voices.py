"""Measures how much the library takes from each kind of voice, on the corpus's held-out part."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import signal

import quell

from behaviour import above_low_cut
from corpus import derive
from corpus.prepare import read_file
from corpus.store import WIDE_RATE, Samples, of_kind, resampled
from mixing.canvas import amplitude, unit
from validation import HeldOut

RATE = WIDE_RATE
CLIPS = 40
LEAD_SECONDS = 1.5  # of noise alone
SNRS_DB = (45, 15)
LEVEL_DB = -26
ALLOWED_LOSS_DB = 3
HELD_OUT_VOICES = {
    "Pitched, 50 to 800 Hz (vocoder)": ("pitched",),
    "Whispers (vocoder)": ("whispered",),
    "Song and held notes (vocoder)": ("sung",),
    "Laughs (vocoder)": ("laughed",),
    "Screams (vocoder)": ("screamed",),
    "Acted emotions and shouts": ("emodb",),
    "Syllables that open with 's'": ("mandarin-sibilants",),
    "An actor's screams and grunts": ("dialogue-pack-screams",),
    "A game's cries, with impacts": ("red-eclipse-screams",),
}


def band_passed(low: float, high: float, speech: Samples) -> Samples:
    taps = signal.firwin(1201, [low, high], pass_zero=False, fs=RATE)
    return np.asarray(signal.fftconvolve(speech, taps, "same"), np.float32)


def coded(encoder: str, speech: Samples) -> Samples:
    codec = next(codec for codec in derive.CODECS if codec[0] == encoder)
    return derive.through_codec(speech * amplitude(LEVEL_DB), codec)


def in_a_hall(speech: Samples) -> Samples:
    tail = np.random.default_rng(0).standard_normal(2 * RATE) * np.logspace(0, -3, 2 * RATE)
    return np.asarray(signal.fftconvolve(speech, tail), np.float32)


def ring_modulated(speech: Samples) -> Samples:
    return speech * np.sin(2 * np.pi * 170 / RATE * np.arange(len(speech)), dtype=np.float32)


CHANGES: dict[str, Callable[[Samples], Samples]] = {
    "Plain speech": lambda speech: speech,
    "Telephone, 300 to 3400 Hz": partial(band_passed, 300, 3400),
    "Megaphone": lambda speech: np.tanh(3 * unit(band_passed(600, 2800, speech))),
    "Through a wall, under 700 Hz": partial(band_passed, 60, 700),
    "Tinny, over 1500 Hz": partial(band_passed, 1500, 7000),
    "Clipped by 35 dB": lambda speech: speech.clip(-0.15, 0.15),
    "Four-bit samples": lambda speech: np.round(speech),
    "GSM": partial(coded, "libgsm_ms"),
    "Opus at 6 kbit/s": partial(coded, "libopus"),
    "At 2.5 times the speed": lambda speech: resampled(speech, 40000, RATE),
    "At 0.6 times the speed": lambda speech: resampled(speech, 9600, RATE),
    "Far away in a hall": in_a_hall,
    "Ring-modulated": ring_modulated,
}


def kinds(held_out: HeldOut) -> Iterator[tuple[str, list[Samples]]]:
    speech = [held_out.speech() for _ in range(CLIPS)]
    for name, change in CHANGES.items():
        yield name, [change(clip) for clip in speech]
    for count in (2, 3):
        talkers = [np.resize(clip, 4 * RATE) for clip in speech]
        crowds = [np.sum(talkers[i : i + count], axis=0) for i in range(CLIPS - count)]
        yield f"{count} talkers at once", crowds
    for name, sources in HELD_OUT_VOICES.items():
        chosen = [each for each in held_out.collections if each.name in sources]
        recordings = of_kind(chosen, "voice")
        yield name, [r.samples(RATE) for r in recordings[:: max(len(recordings) // CLIPS, 1)]]


def kinds_in(folder: Path) -> Iterator[tuple[str, list[Samples]]]:
    """Without their rumble, which `low-cut` removes and which can be most of a file's power."""
    for kind in sorted(path for path in folder.iterdir() if path.is_dir()):
        yield kind.name, [above_low_cut(read_file(path, RATE)) for path in sorted(kind.iterdir())]


def loss_db(clean: Samples, output: Samples) -> float:
    return float(20 * np.log10(np.dot(clean, clean) / max(np.dot(output, clean), 1e-20)))


def measure(
    held_out: HeldOut, clips: list[Samples], snr_db: float, estimator: str, keep_music: bool
) -> str:
    lead = round(LEAD_SECONDS * RATE)
    losses, falls = [], []
    for clip in clips:
        clean = np.pad(unit(clip), (lead, 0)) * amplitude(LEVEL_DB)
        noisy = clean + held_out.noise(len(clean)) * amplitude(LEVEL_DB - snr_db)
        output = quell.enhance(noisy, RATE, estimator=estimator, keep_music=keep_music)
        losses.append(loss_db(clean, output))
        before = slice(lead // 3, lead - RATE // 25)
        falls.append(20 * np.log10((noisy[before].std() + 1e-12) / (output[before].std() + 1e-12)))
    kept = np.count_nonzero(np.array(losses) < ALLOWED_LOSS_DB)
    return (
        f"{kept:2}/{len(clips):2} kept, worst {max(losses):4.1f}, noise {np.median(falls):4.1f} dB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--voices", type=Path, help="measure its subfolders of recordings instead")
    parser.add_argument("--estimator", default="learned")
    args = parser.parse_args()

    held_out = HeldOut(args.corpus, RATE)
    print(f"Clips that lose under {ALLOWED_LOSS_DB} dB, the worst loss, and the median fall of the")
    print(f"noise before them, at SNRs of {SNRS_DB} dB")
    rows = [(*row, False) for row in (kinds_in(args.voices) if args.voices else kinds(held_out))]
    if not args.voices:
        music = [held_out.draw("music")[i * RATE :][: 8 * RATE] for i in range(CLIPS)]
        rows.append(("Music, with keep-music", music, True))
    for name, clips, keep_music in rows:
        cells = (measure(held_out, clips, snr_db, args.estimator, keep_music) for snr_db in SNRS_DB)
        print(f"{name:32}", *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
