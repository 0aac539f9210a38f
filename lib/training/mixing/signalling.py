"""A telephone line's tones: DTMF (ITU-T Q.23) and call progress (E.180)."""

import numpy as np

from corpus.store import Samples
from mixing.canvas import Canvas, amplitude, unit

DTMF_ROWS = (697, 770, 852, 941)
DTMF_COLUMNS = (1209, 1336, 1477, 1633)
# Dial, ringing, busy and congestion tones around the world; then call waiting, voicemail and fax.
PROGRESS_TONES = (
    *[(350, 440), (440, 480), (480, 620), (425,)] * 3,
    *[(400, 450), (400,), (440,), (450,), (350, 450), (400, 425, 450), (385, 400, 415)],
    *[(1000,), (1100,), (1400,), (2100,)],
)
SPECIAL_INFORMATION_TONES = ((950, 1400, 1800), (914, 1371, 1777), (985, 1429, 1777))
LONGEST_UNHEARD_GAP = 0.03


def signalling(canvas: Canvas, on_silence: bool) -> Samples:
    """The network does not hear digital silence, so `on_silence` closes the gaps."""
    rng = canvas.rng
    dialling, special = canvas.chance(0.45), canvas.chance(0.1)
    on, off = canvas.log_uniform(0.15, 3), canvas.log_uniform(0.15, 3)
    if dialling:
        on, off = canvas.log_uniform(0.04, 0.2), canvas.log_uniform(0.04, 0.5)
    elif special:
        on, off = 0.33, canvas.pick(0, 0.02, 0.3)
    elif canvas.chance(0.3):
        on = canvas.seconds
    if on_silence:
        off = rng.uniform(0.3, 1) * LONGEST_UNHEARD_GAP

    chord: tuple[float, ...] = PROGRESS_TONES[rng.integers(len(PROGRESS_TONES))]
    steps = SPECIAL_INFORMATION_TONES[rng.integers(len(SPECIAL_INFORMATION_TONES))]
    detuning, twist_db = rng.normal(1, 0.006), canvas.pick(0, rng.uniform(-6, 4))
    samples = np.zeros(canvas.length, dtype=np.float32)
    for count, start in enumerate(range(0, canvas.length, round((on + off) * canvas.rate))):
        if dialling:
            chord = (canvas.pick(*DTMF_ROWS), canvas.pick(*DTMF_COLUMNS))
        elif special:
            chord = (steps[count % len(steps)],)
        burst = samples[start : start + round(on * canvas.rate)]
        for index, hertz in enumerate(chord):
            phase = np.float32(2 * np.pi * hertz * detuning) * canvas.time[: len(burst)]
            burst += amplitude(index * twist_db) * np.sin(phase + canvas.pick(0, 6 * rng.random()))
    return unit(samples)
