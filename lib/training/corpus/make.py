"""Makes the corpus from sources.toml. Run again, it makes the collections that are missing."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from corpus import derive, store, vocoder
from corpus.manifest import read_manifest
from corpus.prepare import prepare

VOCODED_CLIPS = {False: 600, True: 40}  # of each style, for training and held out
CODED_ROUNDS = {"speech": 6, "noise": 2}
CODED_WEIGHT = 4


def make_derived(corpus: Path) -> None:
    rng = np.random.default_rng(0)
    parts = {held_out: store.load(corpus, held_out) for held_out in (False, True)}
    if not all(store.index_path(corpus, style).exists() for style in vocoder.STYLES):
        training, held_out = (
            derive.vocoded(rng, store.of_kind(parts[part], "speech"), count)
            for part, count in VOCODED_CLIPS.items()
        )
        for style, (_, weight) in vocoder.STYLES.items():
            store.write(corpus, style, "voice", weight, training[style] + held_out[style])
    for kind, rounds in CODED_ROUNDS.items():
        if not store.index_path(corpus, f"coded-{kind}").exists():
            clips = derive.coded(rng, store.of_kind(parts[False], kind), rounds)
            store.write(corpus, f"coded-{kind}", kind, CODED_WEIGHT, clips)


def print_hours(corpus: Path) -> None:
    for held_out in (False, True):
        minutes: Counter[str] = Counter()
        for collection in store.load(corpus, held_out):
            minutes[collection.kind] += round(sum(r.seconds for r in collection.recordings) / 60)
        print("Minutes held out:" if held_out else "Minutes for training:", dict(minutes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path, help="where to keep the sources, about 12 GB")
    parser.add_argument("corpus", type=Path, help="gets about 8 GB")
    parser.add_argument("--excerpts", type=Path, help="without it, those sources are left out")
    args = parser.parse_args()
    for folder in (args.downloads, args.corpus):
        folder.mkdir(parents=True, exist_ok=True)

    for source in read_manifest():
        if source.excerpt and not args.excerpts:
            print(f"{source.name}: left out, for want of --excerpts")
        elif not store.index_path(args.corpus, source.name).exists():
            print(source.name, flush=True)
            clips = prepare(source, source.fetch(args.downloads, args.excerpts))
            store.write(args.corpus, source.name, source.kind, source.weight, clips)
    make_derived(args.corpus)
    print_hours(args.corpus)


if __name__ == "__main__":
    main()
