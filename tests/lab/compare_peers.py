"""Holds the command against pystoi and ffmpeg's afftdn. Needs ffmpeg, pystoi and soundfile."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import pystoi
import soundfile

RUNS = 3


def measure(*command, runs=RUNS):
    """The least wall-clock and CPU seconds of a few runs, and the last run's output."""
    walls, cpus = [], []
    for _ in range(runs):
        start, before = time.perf_counter(), os.times()
        output = subprocess.run(command, check=True, capture_output=True)
        walls.append(time.perf_counter() - start)
        cpus.append(sum(os.times()[2:4]) - sum(before[2:4]))
    return min(walls), min(cpus), output


def compare_stoi(quell, clean, noisy):
    line = [quell, "eval", "--clean", clean, "--enhanced", noisy, "--json"]
    wall, cpu, output = measure(*line, "--metrics", "stoi")
    all_wall, all_cpu, _ = measure(*line)
    worst, start, start_cpu = 0, time.perf_counter(), time.process_time()
    for file in json.loads(output.stdout)["systems"][0]["files"]:
        reference, rate = soundfile.read(clean / Path(file["path"]).name)
        theirs = pystoi.stoi(reference, soundfile.read(file["path"])[0], rate)
        worst = max(worst, abs(theirs - file["stoi"]))
    their_wall, their_cpu = time.perf_counter() - start, time.process_time() - start_cpu
    print(f"pystoi: {their_wall:.2f} s, {their_cpu:.2f} s CPU; differs by at most {worst:.1e}")
    print(f"quell eval, STOI: {wall:.2f} s, {cpu:.2f} s CPU")
    print(f"quell eval, all metrics: {all_wall:.2f} s, {all_cpu:.2f} s CPU")


FFMPEG = ["ffmpeg", "-nostdin", "-v", "error", "-y"]
VIDEO = "-f lavfi -i testsrc=s=320x180:r=25,format=yuv420p -shortest -preset ultrafast"
# The extension, the hours, and how the source is encoded.
JOBS = {
    "wav16": ("wav", 1, "-ar 16000"),
    "wav48": ("wav", 1, "-ar 48000"),
    "mp3": ("mp3", 1, "-ar 44100 -ac 2 -b:a 128k"),
    "m4a": ("m4a", 1, "-ar 44100 -ac 2 -b:a 128k"),
    "mp4": ("mp4", 2, f"{VIDEO} -ar 48000 -ac 1 -b:a 96k"),
    "mkv": ("mkv", 2, f"{VIDEO} -ar 48000 -ac 1 -c:a flac"),
}


def compare_enhance(quell, noisy, job):
    extension, hours, options = JOBS[job]
    with tempfile.TemporaryDirectory() as folder:
        clip, source, out = (f"{folder}/{name}.{extension}" for name in ("clip", "in", "out"))
        subprocess.run([*FFMPEG, "-i", max(noisy.iterdir()), *options.split(), clip], check=True)
        looped = ["-stream_loop", "-1", "-i", clip, "-t", str(3600 * hours), "-c", "copy"]
        subprocess.run([*FFMPEG, *looped, source], check=True)
        commands = {"quell enhance": [quell, "enhance", source, out]}
        if hours == 1:
            commands["afftdn"] = [*FFMPEG, "-i", source, "-af", "afftdn", out]
        else:
            commands["quell enhance, one clip"] = [quell, "enhance", clip, out]
        for name, command in commands.items():
            runs = RUNS if extension == "wav" else 1
            wall, cpu, output = measure("/usr/bin/time", "-f", "%M", *command, runs=runs)
            memory = int(output.stderr.split()[-1]) / 1024
            print(f"{job}, {name}: {wall:.2f} s, {cpu:.2f} s CPU, {memory:.0f} MiB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quell")
    parser.add_argument("pairs", type=Path, help="a folder with clean/ and noisy/")
    parser.add_argument("--jobs", nargs="*", choices=JOBS, default=list(JOBS))
    args = parser.parse_args()
    compare_stoi(args.quell, args.pairs / "clean", args.pairs / "noisy")
    for job in args.jobs:
        compare_enhance(args.quell, args.pairs / "noisy", job)
