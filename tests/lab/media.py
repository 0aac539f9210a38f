"""Makes media files and reads them back with the `ffmpeg` and `ffprobe` programs.

Each start of those costs a tenth of a second, so one call handles many files.
"""

import array
import json
import math
import operator
import shlex
import subprocess
from pathlib import Path

CHANNELS = {
    "mono": 1,
    "stereo": 2,
    "2.1": 3,
    "3.0": 3,
    "quad": 4,
    "5.1": 6,
    "5.1(side)": 6,
    "7.1": 8,
}
VIDEO = "testsrc=s=64x48:r=25:d={},format=yuv420p"


def ffmpeg(*arguments):
    done = subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout


def sweeps(seconds=1, rate=48000, layout="mono"):
    """A source with another sweep in each channel, which shows any lag or swap."""
    channels = (
        f"0.3*sin(2*PI*t*({400 + 130 * c}+t*{(900 - 70 * c) / seconds}))"
        for c in range(CHANNELS[layout])
    )
    frames = round(seconds * rate)
    return f"aevalsrc='{'|'.join(channels)}':s={rate}:c='{layout}',atrim=end_sample={frames}"


def make(files, inputs=""):
    """`files` maps each name to its filter-graph sources and its output options."""
    graphs, outputs = [], []
    for name, (*sources, options) in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        for source in sources:
            graphs += ["-filter_complex", f"{source}[s{len(graphs)}]"]
            outputs += ["-map", f"[s{len(graphs) - 2}]"]
        outputs += [*shlex.split(options), f"file:{name}"]
    ffmpeg(*shlex.split(inputs), *graphs, *outputs)


def decode(*requests):
    """The interleaved samples for each name, or each (name, track, output options)."""
    inputs, outputs = [], []
    for index, request in enumerate(requests):
        name, track, options = (request, 0, "") if isinstance(request, str) else request
        inputs += ["-i", f"file:{name}"]
        outputs += ["-map", f"{index}:a:{track}", *options.split(), "-f", "f32le", f".{index}.raw"]
    ffmpeg(*inputs, *outputs)
    return [array.array("f", Path(f".{i}.raw").read_bytes()) for i in range(len(requests))]


def probe(name, *more):
    line = "ffprobe -v error -of json -show_format -show_streams -show_chapters -show_data_hash md5"
    command = [*line.split(), *more, f"file:{name}"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def correlation(a, b):
    def dot(x, y):
        return sum(map(operator.mul, x, y))

    size = min(len(a), len(b))
    a, b = a[:size], b[:size]
    return dot(a, b) / (math.sqrt(dot(a, a) * dot(b, b)) or 1)


def likeness(a, b, channels=1, channel=0):
    """The correlation in the middle of one channel; 0 unless it peaks at a lag of 0."""
    a, b = a[channel::channels], b[channel::channels]
    start, stop = len(a) // 2 - 1500, len(a) // 2 + 1500
    early, right, late = (
        correlation(a[start:stop], b[start + lag : stop + lag]) for lag in (-1, 0, 1)
    )
    return right if right > max(early, late) else 0
