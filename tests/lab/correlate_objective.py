"""Shows how the built-in metrics follow PESQ over random settings of the classical estimators."""

import argparse
import json
import random
import subprocess
from statistics import correlation, fmean

ESTIMATORS = ["regional", "imcra", "mcra", "minimum-statistics", "mmse", "spp-mmse"]
METRICS = ["fidelity", "stoi", "si_sdr", "seg_snr"]


def random_options(rng):
    return [
        f"--estimator={rng.choice(ESTIMATORS)}",
        f"--gain-rule={rng.choice(['lsa', 'omlsa', 'stsa', 'wiener'])}",
        f"--snr-estimator={rng.choice(['decision-directed', 'cepstral'])}",
        f"--max-attenuation={rng.uniform(6, 32)}",
        f"--noise-offset={rng.uniform(-4, 6)}",
        f"--noise-smoothing={1 - 10 ** rng.uniform(-2, -0.5)}",
        f"--snr-smoothing={1 - 10 ** rng.uniform(-2, -0.7)}",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs=argparse.REMAINDER, help="quell eval, with a --scorer")
    line = [*parser.parse_args().command, "--no-baseline", "--json"]
    line += ["--metrics", ",".join(["pesq", *METRICS])]
    rng = random.Random(1)
    runs = []
    for _ in range(16):
        output = subprocess.run(line + random_options(rng), check=True, stdout=subprocess.PIPE)
        runs.append(json.loads(output.stdout)["systems"][0])

    def with_pesq(rows, metric):
        return correlation([row[metric] for row in rows], [row["pesq"] for row in rows])

    files = [
        file for run in runs for file in run["files"] if None not in (file["pesq"], file["stoi"])
    ]
    paths = {file["path"] for file in files}
    for metric in METRICS:
        within = fmean(with_pesq([f for f in files if f["path"] == path], metric) for path in paths)
        print(
            f"{metric}: {with_pesq(files, metric):.2f} over all outputs, "
            f"{with_pesq(runs, metric):.2f} between settings, {within:.2f} within a sentence"
        )
