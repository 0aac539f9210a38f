"""Packs a corpus as Opus, a tenth of its size, to take it to a machine with a GPU; and back."""

import argparse
import shutil
from pathlib import Path

import numpy as np
import soundfile

from corpus.store import FULL_RATE, WIDE_RATE

PIECE_SECONDS = 1200
# libsndfile's scale, from 256 kbit/s at 0 to 6 kbit/s at 1: about 27 and 50 kbit/s.
COMPRESSION = {WIDE_RATE: 0.92, FULL_RATE: 0.83}
HEADROOM = 0.5  # Opus overshoots


def pack(samples: Path, rate: int, packed: Path) -> None:
    pcm = np.fromfile(samples, "<i2")
    for index, start in enumerate(range(0, len(pcm), PIECE_SECONDS * rate)):
        path = packed / f"{samples.name}.{index:03}.opus"
        options = {"format": "OGG", "subtype": "OPUS", "compression_level": COMPRESSION[rate]}
        with soundfile.SoundFile(path, "w", rate, 1, **options) as file:
            piece = pcm[start : start + PIECE_SECONDS * rate] * np.float32(HEADROOM / 32768)
            for second in range(0, len(piece), rate):  # libsndfile copies a write to the stack
                file.write(piece[second : second + rate])


def unpack(packed: Path, samples: Path) -> None:
    with samples.open("wb") as file:
        for path in sorted(packed.glob(f"{samples.name}.*.opus")):
            piece = soundfile.read(path, dtype="float32")[0] * (32768 / HEADROOM)
            file.write(piece.round().clip(-32767, 32767).astype("<i2").tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("pack", "unpack"))
    parser.add_argument("source", type=Path)
    parser.add_argument("out", type=Path, help="collections that it has already are skipped")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for index in sorted(args.source.glob("*.json")):
        if (args.out / index.name).exists():
            continue
        for rate in COMPRESSION:
            name = f"{index.stem}.{rate}"
            if args.action == "pack":
                pack(args.source / name, rate, args.out)
            else:
                unpack(args.source, args.out / name)
        shutil.copy(index, args.out)


if __name__ == "__main__":
    main()
