"""What the tests of the `quell` command share: running it, and making and reading sound files."""

import functools
import json
import math
import os
import random
import shlex
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

QUELL = os.environ["QUELL"]
RATE = 8000
FLOAT = -32  # in place of a number of bits


@functools.cache
def speech(seconds, rate=RATE, seed=0):
    """Voiced syllables between pauses."""
    rng = random.Random(seed)
    samples = []
    while len(samples) < seconds * rate:
        samples += [0.0] * int(rng.uniform(0.15, 0.3) * rate)
        length, period = int(rng.uniform(0.2, 0.35) * rate), rate // rng.randint(110, 220)
        cycle = [
            sum(0.1 / h * math.sin(2 * math.pi * h * i / period) for h in range(1, 16))
            for i in range(period)
        ]
        samples += [cycle[i % period] * math.sin(math.pi * i / length) for i in range(length)]
    return samples[: int(seconds * rate)]


@functools.cache
def noise(seconds, rate=RATE, seed=0):
    rng = random.Random(seed)
    return [rng.uniform(-0.03, 0.03) for _ in range(int(seconds * rate))]


def noisy(seconds, rate=RATE, seed=0):
    both = zip(speech(seconds, rate, seed), noise(seconds, rate, seed), strict=True)
    return [a + b for a, b in both]


def wav(samples, rate=RATE, bits=16, channels=1, size=None, extensible=False):
    """The bytes of a WAV file. `samples` are interleaved; `size` is what its header claims."""
    width, tag = abs(bits) // 8, 3 if bits < 0 else 1
    if bits < 0:
        data = struct.pack(f"<{len(samples)}{'f' if width == 4 else 'd'}", *samples)
    else:
        steps = (round(x * (2 ** (bits - 1) - 1)) + (128 if bits == 8 else 0) for x in samples)
        data = b"".join(step.to_bytes(width, "little", signed=bits > 8) for step in steps)
    form = struct.pack(
        "<HIIHH", channels, rate, rate * channels * width, channels * width, 8 * width
    )
    if extensible:
        form += struct.pack("<HHIH", 22, 8 * width, 2**channels - 1, tag)
        form, tag = form + bytes.fromhex("000000001000800000aa00389b71"), 0xFFFE
    size = len(data) if size is None else size
    head = b"WAVEfmt " + struct.pack("<IH", len(form) + 2, tag) + form + b"data"
    whole = min(size + len(head) + 4, 2**32 - 1)
    return b"RIFF" + struct.pack("<I", whole) + head + struct.pack("<I", size) + data


def chunk(contents, name):
    start = contents.index(name) + 8
    return contents[start : start + int.from_bytes(contents[start - 4 : start], "little")]


def riff_chunk(name, contents):
    return name + struct.pack("<I", len(contents)) + contents + bytes(len(contents) % 2)


def with_chunks(plain, before=b"", after=b""):
    """Adds chunks around the samples of a file from `wav`."""
    samples = plain.index(b"data")
    return riff_chunk(b"RIFF", plain[8:samples] + before + plain[samples:] + after)


class CommandTest(unittest.TestCase):
    """Runs each test in an empty folder, which also holds the user's presets."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="quell é ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        os.environ["XDG_DATA_HOME"] = str(Path("data").absolute())
        os.environ["TMPDIR"] = folder.name

    def write(self, name, contents):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(contents)

    def scorer(self, answer):
        """A scorer that prints a Python expression in `clean`, `processed` and `count`."""
        self.write(
            "my scorer.py",
            f"import sys, wave\nfor count, line in enumerate(sys.stdin):\n"
            f"    clean, processed = map(wave.open, line[:-1].split('\\t'))\n"
            f"    print({answer}, flush=True)\n".encode(),
        )
        return shlex.join([sys.executable, "-S", "my scorer.py"])

    def quell(self, line, *more, status=0, **options):
        command = [QUELL, *shlex.split(line), *more]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self, line, *more, status=0, **options):
        return json.loads(self.quell(line, "--json", *more, status=status, **options).stdout)

    def refuses(self, line, *words, status=1, **options):
        message = self.quell(line, status=status, **options).stderr
        for word in words:
            self.assertIn(word, message)

    def assert_picture(self, name):
        contents = Path(name).read_bytes()
        self.assertEqual(contents[:4], b"\x89PNG")
        self.assertGreater(len(contents), 20000)  # axes alone take less
