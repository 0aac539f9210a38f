"""A typed program: cleans noise as a whole array and as a stream, and fails if it stays loud."""

import numpy as np
from numpy.typing import NDArray

import quell

RATE = 48000


def level_db(samples: NDArray[np.float32]) -> float:
    return float(10 * np.log10(np.mean(np.square(samples))))


samples: NDArray[np.float32] = np.random.default_rng(1).normal(0, 0.03, RATE).astype(np.float32)

clean: NDArray[np.float32] = quell.enhance(samples, RATE, max_attenuation=12)
print(f"{level_db(samples):.1f} dBFS in, {level_db(clean):.1f} dBFS out")
assert level_db(clean) < level_db(samples) - 6

stream = quell.Suppressor(RATE, channels=1, preset="voip")
stream.max_attenuation = 20
blocks = [stream.process(block) for block in np.split(samples, 100)]
noise_level: float = stream.meters.noise_level
aligned = np.concatenate([*blocks, stream.drain()])[stream.delay :]
print(f"noise at {noise_level:.1f} dBFS, {level_db(aligned):.1f} dBFS out")
assert level_db(aligned) < level_db(samples) - 6
