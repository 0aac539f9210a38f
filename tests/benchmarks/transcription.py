"""Whisper's word errors on noisy speech, unprocessed and with each of some settings.

Needs quell, numpy, soundfile, torch, transformers and jiwer.
"""

import argparse
import json
from pathlib import Path

import jiwer
import numpy as np
import soundfile
import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor

import quell

RATE = 16000
MODEL = "openai/whisper-base"
BATCH = 25

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("librispeech", type=Path, help="with its transcripts")
parser.add_argument("pairs", type=Path, help="clean/ and noisy/ at 16 kHz, for their noise")
parser.add_argument("settings", type=json.loads, nargs="*", help='such as {"preset": "gentle"}')
parser.add_argument("--sentences", type=int, default=100)
args = parser.parse_args()

processor = WhisperProcessor.from_pretrained(MODEL)
whisper = WhisperForConditionalGeneration.from_pretrained(MODEL, dtype=torch.bfloat16)


def mixtures():
    """Each sentence's text, and its sound at an SNR of 0 to 10 dB, after a second of the noise."""
    lines = [
        (path.parent, *line.split(maxsplit=1))
        for path in sorted(args.librispeech.rglob("*.trans.txt"))
        for line in path.read_text().splitlines()
    ]
    pairs = sorted((args.pairs / "noisy").iterdir())
    for index in np.random.default_rng(0).permutation(len(lines))[: args.sentences]:
        folder, name, text = lines[index]
        speech, _ = soundfile.read(folder / f"{name}.flac")
        pair = pairs[index % len(pairs)]
        noise = soundfile.read(pair)[0] - soundfile.read(args.pairs / "clean" / pair.name)[0]
        noise *= speech.std() / noise.std() * 10 ** (-(index % 11) / 20)
        yield text, np.pad(speech, (RATE, 0)) + np.resize(noise, RATE + len(speech))


def word_errors(texts, sounds):
    """Per sentence. A runaway transcript counts as all wrong, and no more."""
    heard = []
    for first in range(0, len(sounds), BATCH):
        inputs = processor(sounds[first : first + BATCH], sampling_rate=RATE, return_tensors="pt")
        tokens = whisper.generate(inputs.input_features.bfloat16(), language="en", max_length=90)
        heard += processor.batch_decode(tokens, skip_special_tokens=True)
    for text, transcript in zip(texts, heard, strict=True):
        meant, said = map(processor.tokenizer.normalize, (text, transcript))
        words = len(meant.split())
        yield min(jiwer.wer(meant, said), 1) * words, words


texts, noisy = zip(*mixtures(), strict=True)
before, words = np.transpose(list(word_errors(texts, list(noisy))))
print(f"unprocessed: {100 * before.sum() / words.sum():.1f} % of {words.sum():.0f} words")
for settings in args.settings:
    cleaned = [quell.enhance(sound, RATE, **settings) for sound in noisy]
    after, _ = np.transpose(list(word_errors(texts, cleaned)))
    standard_error = (after - before).std() * np.sqrt(len(after)) / words.sum()
    pause = slice(RATE // 4, RATE - RATE // 25)
    falls = [x[pause].std() / y[pause].std() for x, y in zip(noisy, cleaned, strict=True)]
    print(
        f"{settings}: {100 * after.sum() / words.sum():.1f} ± {100 * standard_error:.1f} %,",
        f"pauses fall by a median {20 * np.log10(np.nanmedian(falls)):.1f} dB",
        flush=True,
    )
