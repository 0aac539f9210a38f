"""Collections made from the others: vocoded voices, and audio that went through a codec."""

import subprocess
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from corpus import vocoder
from corpus.store import FULL_RATE, WIDE_RATE, Clip, Recording, Samples

CODED_SECONDS = 40
# FFmpeg's encoder, rate, bit rate and container.
CODECS = (
    ("pcm_mulaw", 8000, "64k", "wav"),
    ("pcm_alaw", 8000, "64k", "wav"),
    ("libgsm_ms", 8000, "13k", "wav"),
    ("g726", 8000, "16k", "wav"),
    ("g726", 8000, "32k", "wav"),
    ("g723_1", 8000, "6300", "g723_1"),
    ("libcodec2", 8000, "3200", "codec2"),
    ("libspeex", 8000, "8k", "ogg"),
    ("libspeex", 16000, "13k", "ogg"),
    ("g722", 16000, "64k", "wav"),
    ("libopus", 16000, "6k", "ogg"),
    ("libopus", 16000, "12k", "ogg"),
    ("libmp3lame", 16000, "16k", "mp3"),
)


def vocoded(rng: Generator, speech: list[Recording], count: int) -> dict[str, list[Clip]]:
    """`count` clips of each style."""
    clips = defaultdict(list)
    usable = [r for r in speech if r.seconds > 2 and r.floor_db > 45]
    for index in rng.permutation(len(usable))[:count]:
        recording = usable[index]
        rate = FULL_RATE if FULL_RATE in recording.pcm and rng.random() < 0.4 else WIDE_RATE
        voice = vocoder.analyze(recording.samples(rate)[: 4 * rate], rate)
        if np.count_nonzero(voice.pitch) < 50:
            continue
        for name, (style, _) in vocoder.STYLES.items():
            samples = style(rng, voice)
            clips[name].append(Clip(recording.path, name, recording.held_out, samples, rate))
    return clips


def ffmpeg(data: bytes, *arguments: str) -> bytes:
    """The command has more encoders than PyAV."""
    return subprocess.check_output(["ffmpeg", "-v", "error", *arguments, "-"], input=data)


def through_codec(samples: Samples, codec: tuple[str, int, str, str]) -> Samples:
    encoder, rate, bit_rate, container = codec
    raw = ("-f", "f32le", "-ar", str(WIDE_RATE))
    options = ("-c:a", encoder, "-ar", str(rate), "-b:a", bit_rate, "-f", container)
    encoded = ffmpeg(samples.tobytes(), *raw, "-i", "-", *options)
    return np.frombuffer(ffmpeg(encoded, "-f", container, "-i", "-", *raw), np.float32)


def coded(rng: Generator, recordings: list[Recording], rounds: int) -> Iterator[Clip]:
    """`rounds` clips for each codec, each of several recordings."""
    for codec in CODECS * rounds:
        parts: list[Samples] = []
        while sum(map(len, parts)) < CODED_SECONDS * WIDE_RATE:
            parts.append(recordings[rng.integers(len(recordings))].samples(WIDE_RATE)[:100000])
        samples = through_codec(np.concatenate(parts) * np.float32(0.05), codec)
        yield Clip(codec[0], codec[0], recordings[0].held_out, samples, WIDE_RATE)
