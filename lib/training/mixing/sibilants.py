"""An "s" or "sh" after a pause is easily taken for noise, and the more so the longer it lasts."""

import numpy as np
from scipy import fft, ndimage

from corpus.store import Samples, rms
from mixing.canvas import Canvas, amplitude, unit

BLOCKS = 4  # of 10 ms, the least that counts as a sibilant
LOWEST_HZ = 3000


def find_sibilant(canvas: Canvas, speech: Samples) -> int:
    """Where one begins, or 0."""
    size = canvas.rate // 100
    blocks = speech.reshape(-1, size)
    power = np.einsum("ij,ij->i", blocks, blocks)
    lagged = np.einsum("ij,ij->i", blocks[:, 1:], blocks[:, :-1])
    hiss = (lagged < np.cos(2 * np.pi * LOWEST_HZ / canvas.rate) * power) & (power > 3e-3 * size)
    lasts = np.convolve(hiss, np.ones(BLOCKS), "valid") == BLOCKS
    onsets = np.flatnonzero(~lasts[:-1] & lasts[1:])
    return int(canvas.rng.choice(onsets) + 1) * size if len(onsets) else 0


def draw_out_sibilant(canvas: Canvas, speech: Samples, start: int) -> None:
    """Leads into the one at `start` with noise of its spectrum, as loud as a vowel at times."""
    sibilant = speech[start : start + BLOCKS * canvas.rate // 100]
    length = min(round(canvas.log_uniform(0.1, 0.5) * canvas.rate), start) + len(sibilant)
    size = fft.next_fast_len(length, real=True)
    shape = np.abs(fft.rfft(sibilant * np.hanning(len(sibilant)), size))
    shape = ndimage.uniform_filter1d(shape, round(200 * size / canvas.rate))
    noise = unit(fft.irfft(shape * fft.rfft(canvas.white(size)), size)[:length].astype(np.float32))
    time = canvas.time[:length]
    fades = np.minimum(time / canvas.log_uniform(0.02, 0.15), time[::-1] / 0.04).clip(0, 1)
    level = min(rms(sibilant) * float(amplitude(canvas.rng.uniform(0, 18))), 2)
    end = start + len(sibilant)
    speech[end - length : end] += np.float32(level) * fades * noise
