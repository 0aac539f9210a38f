"""The corpus on disk. A collection is an index in JSON, and a file of 16-bit samples per rate."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

WIDE_RATE = 16000
FULL_RATE = 48000


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.dot(samples, samples) / len(samples) + 1e-30))


def resampled(samples: Samples, rate: int, to: int) -> Samples:
    return samples if rate == to else np.asarray(soxr.resample(samples, rate, to), np.float32)


@dataclass
class Clip:
    """What goes into a collection: mono, at either rate."""

    path: str
    group: str
    held_out: bool
    samples: Samples
    rate: int
    floor_db: float = 0  # how far the pauses lay under the speech, before cleaning


@dataclass
class Recording:
    """What comes out."""

    path: str
    group: str
    held_out: bool
    floor_db: float
    kurtosis: float
    scale: float  # to unit RMS
    pcm: dict[int, NDArray[np.int16]]  # by rate; only full-band audio has `FULL_RATE`

    @property
    def seconds(self) -> float:
        return len(self.pcm[WIDE_RATE]) / WIDE_RATE

    def samples(self, rate: int) -> Samples:
        stored = rate if rate in self.pcm else WIDE_RATE
        return resampled(self.pcm[stored] * np.float32(self.scale), stored, rate)


@dataclass
class Collection:
    name: str
    kind: str
    weight: float
    recordings: list[Recording] = field(repr=False)


def index_path(corpus: Path, name: str) -> Path:
    return corpus / f"{name}.json"


def write(corpus: Path, name: str, kind: str, weight: float, clips: Iterable[Clip]) -> None:
    """The index comes last, so a collection that has one is whole."""
    entries: list[dict[str, Any]] = []
    files = {rate: (corpus / f"{name}.{rate}").open("wb") for rate in (WIDE_RATE, FULL_RATE)}
    for clip in clips:
        samples = clip.samples * (np.float32(30000) / np.abs(clip.samples).max())
        spans = []
        for rate in {WIDE_RATE, clip.rate}:
            pcm = resampled(samples, clip.rate, rate).round().clip(-32767, 32767).astype("<i2")
            spans.append((rate, files[rate].tell() // 2, len(pcm)))
            files[rate].write(pcm.tobytes())
        scale = 1 / rms(samples)
        kurtosis = rms(np.square(samples * np.float32(scale))) ** 2
        entries.append(
            {key: getattr(clip, key) for key in ("path", "group", "held_out", "floor_db")}
            | {"kurtosis": kurtosis, "scale": scale, "spans": spans}
        )
    for file in files.values():
        file.close()
    entries.sort(key=lambda entry: entry["path"])
    index = {"kind": kind, "weight": weight, "recordings": entries}
    index_path(corpus, name).write_text(json.dumps(index))


def load(corpus: Path, held_out: bool) -> list[Collection]:
    """The training part or the held-out part. The samples stay on disk, mapped."""
    collections = []
    for path in sorted(corpus.glob("*.json")):
        index = json.loads(path.read_text())
        files = {rate: path.with_suffix(f".{rate}") for rate in (WIDE_RATE, FULL_RATE)}
        pcm = {
            rate: np.asarray(np.memmap(file, "<i2", "r"))
            for rate, file in files.items()
            if file.stat().st_size
        }
        recordings = []
        for entry in index["recordings"]:
            views = {rate: pcm[rate][at : at + length] for rate, at, length in entry.pop("spans")}
            if entry["held_out"] == held_out:
                recordings.append(Recording(**entry, pcm=views))
        if recordings:
            collections.append(Collection(path.stem, index["kind"], index["weight"], recordings))
    if not collections:
        raise SystemExit(f"{corpus} holds no corpus: make one with `python3 -m corpus.make`")
    return collections


def of_kind(collections: list[Collection], *kinds: str) -> list[Recording]:
    return [r for each in collections if each.kind in kinds for r in each.recordings]
