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


def measure(*command):
    """The least wall-clock and CPU seconds of a few runs, and the last run's output."""
    walls, cpus = [], []
    for _ in range(RUNS):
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


def compare_enhance(quell, noisy, rate):
    with tempfile.TemporaryDirectory() as folder:
        hour, out = f"{folder}/hour.wav", f"{folder}/out.wav"
        ffmpeg = ["ffmpeg", "-v", "error", "-y"]
        looped = ["-stream_loop", "-1", "-i", max(noisy.iterdir()), "-t", "3600"]
        subprocess.run([*ffmpeg, *looped, "-ar", str(rate), hour], check=True)
        for name, command in {
            "afftdn": [*ffmpeg, "-i", hour, "-af", "afftdn", out],
            "quell enhance": [quell, "enhance", hour, out],
            "quell enhance, regional": [quell, "enhance", hour, out, "--estimator", "regional"],
        }.items():
            wall, cpu, output = measure("/usr/bin/time", "-f", "%M", *command)
            memory = int(output.stderr) / 1024
            print(f"{name}, an hour at {rate} Hz: {wall:.2f} s, {cpu:.2f} s CPU, {memory:.0f} MiB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("quell")
    parser.add_argument("pairs", type=Path, help="a folder with clean/ and noisy/")
    parser.add_argument("--rates", type=int, nargs="*", default=[16000, 48000])
    args = parser.parse_args()
    compare_stoi(args.quell, args.pairs / "clean", args.pairs / "noisy")
    for rate in args.rates:
        compare_enhance(args.quell, args.pairs / "noisy", rate)
