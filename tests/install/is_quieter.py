"""Succeeds if the second 16-bit WAV file is as long as the first, and 6 to 40 dB quieter."""

import array
import math
import sys
import wave


def length_and_level(path):
    with wave.open(path) as file:
        samples = array.array("h", file.readframes(file.getnframes()))
    return len(samples), 10 * math.log10(sum(sample * sample for sample in samples))


(length_in, level_in), (length_out, level_out) = map(length_and_level, sys.argv[1:])
print(f"{length_in} samples in, {length_out} out, {level_in - level_out:.1f} dB quieter")
sys.exit(length_in != length_out or not 6 < level_in - level_out < 40)
