"""What is to be removed: recordings, and synthetic kinds of which open recordings are scarce."""

import numpy as np

from corpus.store import Collection, Samples
from mixing.canvas import Canvas, Spectrum, amplitude, unit
from mixing.picker import Picker
from mixing.signalling import PROGRESS_TONES

CLICKY_KURTOSIS = 30
TALKERS = 64
WAVETABLE_SIZE = 8192


class Noises:
    def __init__(self, canvas: Canvas, corpus: list[Collection]) -> None:
        self.canvas = canvas
        self.rng = canvas.rng
        self._speech = Picker(canvas, corpus, "speech")
        self._noise = Picker(canvas, corpus, "noise")
        self._clicks = Picker(canvas, corpus, "noise", lambda r: r.kurtosis > CLICKY_KURTOSIS)
        self._talkers = [self._talker() for _ in range(TALKERS)]

    def layer(self) -> Samples:
        shares = {
            self._recorded: 0.48,
            self._clicking: 0.15,
            self._babble: 0.15,
            self.coloured: 0.07,
            self._machine: 0.06,
            self._impacts: 0.04,
            self._crackle: 0.03,
            self._wind: 0.02,
        }
        return list(shares)[self.rng.choice(len(shares), p=list(shares.values()))]()

    def coloured(self) -> Samples:
        if self.canvas.chance(0.1):
            return self.canvas.white(self.canvas.length)
        ripple_db, tilt = self.rng.uniform(0, 7), self.rng.uniform(-8, 1.5)
        return self._finish(self.canvas.white_spectrum(), ripple_db, tilt, room_share=0)

    def rumble(self) -> Samples:
        canvas = self.canvas
        tone = canvas.low_pass(canvas.log_uniform(15, 120), self.rng.uniform(9, 30))
        rumble = canvas.samples(canvas.filtered(canvas.white_spectrum(), tone))
        return unit(rumble * canvas.envelope(2, self.rng.uniform(0, 5)))

    def _talker(self) -> Spectrum:
        return self._speech.strung(0.05, self.canvas.log_uniform(0.85, 1.15))

    def _finish(self, bins: Spectrum, ripple_db: float, tilt: float, room_share: float) -> Samples:
        canvas = self.canvas
        if canvas.chance(room_share):
            bins = canvas.reverberated(bins)
        noise = canvas.samples(canvas.filtered(bins, canvas.equalizer(ripple_db, tilt)))
        if canvas.chance(0.2):
            noise *= canvas.envelope(canvas.log_uniform(0.3, 8), self.rng.uniform(1, 7))
        return unit(noise)

    def _played(self, picker: Picker, pause_seconds: float) -> Samples:
        rng = self.rng
        spectrum = picker.strung(pause_seconds, np.exp(rng.triangular(-0.7, 0, 0.6)))
        return self._finish(spectrum, rng.uniform(0, 7), rng.normal(-0.5, 2), room_share=0.25)

    def _recorded(self) -> Samples:
        noise = self._played(self._noise, self.canvas.pick(0, 0, 0.3))
        return noise[::-1].copy() if self.canvas.chance(0.1) else noise

    def _clicking(self) -> Samples:
        """Keys, steps and knocks are rare in time, and hard to tell from stop consonants."""
        return self._played(self._clicks, self.canvas.pick(0, 0.1, 0.3))

    def _babble(self) -> Samples:
        canvas, rng = self.canvas, self.rng
        self._talkers[rng.integers(TALKERS)] = self._talker()
        crowd = np.zeros(canvas.bins, dtype=np.complex64)
        for index in rng.choice(TALKERS, round(canvas.log_uniform(4, 30)), replace=False):
            crowd += self._talkers[index] * amplitude(rng.uniform(-6, 0))
        return self._finish(crowd, 3, rng.normal(-0.5, 1.2), room_share=0.9)

    def _machine(self) -> Samples:
        """Hum, fans, motors and whines: harmonics of a steady or drifting tone, in some noise.

        With no noise around it, a tone in the voice's range could be a sung note or a dial tone.
        """
        canvas, rng = self.canvas, self.rng
        mains = canvas.chance(0.3)
        count = int(canvas.pick(1, 1, 4, 20, 100))
        if mains:
            hertz = canvas.pick(50, 60, 100, 120)
        elif count == 1 and canvas.chance(0.6):  # or a whine at this pitch passes as a line's tone
            hertz = rng.choice(PROGRESS_TONES[rng.integers(len(PROGRESS_TONES))])
            hertz *= rng.normal(1, 0.05)
        else:
            hertz = canvas.log_uniform(25, canvas.rate / 3)
        count = int(min(count, max(0.45 * canvas.rate / hertz, 1)))
        levels = 10 ** (rng.normal(0, 8, count) / 20) / np.arange(1, count + 1) ** rng.uniform(0, 2)
        harmonics = np.append(0, levels * np.exp(2j * np.pi * rng.random(count)))
        period = np.fft.irfft(harmonics, WAVETABLE_SIZE).astype(np.float32)
        drift = canvas.envelope(rng.uniform(0.2, 1), 0 if mains else canvas.pick(0, 0, 0.03, 0.3))
        phase = np.cumsum(drift, dtype=np.float64) * (hertz * WAVETABLE_SIZE / canvas.rate)
        tone = unit(period[phase.astype(np.int64) % WAVETABLE_SIZE])
        around = self.coloured() * amplitude(rng.uniform(-50 if mains else -20, 8))
        if hertz < 60:  # each blade or stroke stirs the air
            around *= 1 + np.float32(rng.uniform(0, 0.5)) * tone
        return unit(tone + around)

    def _impacts(self) -> Samples:
        """Clicks, knocks and clinks: decaying bursts of noise or of a few partials."""
        canvas, rng = self.canvas, self.rng
        decay = canvas.log_uniform(0.001, 0.08)
        time = canvas.time[: round(6 * decay * canvas.rate)]
        partials = np.exp(rng.uniform(np.log(150), np.log(0.45 * canvas.rate), (5, 1)))
        ring = np.sin(2 * np.pi * partials.astype("f") * time).sum(axis=0) * canvas.pick(0, 0, 2)
        shape = np.exp(-time / decay)
        impacts = np.zeros(canvas.length, dtype=np.float32)
        count = round(canvas.log_uniform(1, 12) * canvas.seconds)
        for start in rng.integers(canvas.length - len(time), size=count):
            burst = (ring + canvas.white(len(time))) * shape
            impacts[start : start + len(time)] += burst * amplitude(rng.normal(0, 5))
        return self._finish(canvas.spectrum(impacts), 8, rng.uniform(-6, 2), room_share=0.4)

    def _crackle(self) -> Samples:
        """Fire, rain, vinyl, wrappers and loose contacts: impulses of very unequal heights."""
        canvas, rng = self.canvas, self.rng
        count = round(canvas.log_uniform(3, 400) * canvas.seconds)
        impulses = np.zeros(canvas.length, dtype=np.float32)
        heights = rng.standard_normal(count) * np.exp(rng.normal(0, rng.uniform(0.3, 1.3), count))
        impulses[rng.integers(canvas.length, size=count)] = heights
        impulses *= canvas.envelope(canvas.log_uniform(0.5, 10), rng.uniform(0, 10))
        return self._finish(canvas.spectrum(impulses), 6, rng.uniform(-4, 3), room_share=0.3)

    def _wind(self) -> Samples:
        """On a microphone: gusts, with flutter that grows brighter as they grow stronger."""
        canvas, rng = self.canvas, self.rng
        gusts = canvas.envelope(rng.uniform(0.5, 3), rng.uniform(3, 8))
        gusts *= canvas.envelope(rng.uniform(8, 40), rng.uniform(1, 4))
        tone = canvas.low_pass(canvas.log_uniform(100, 900), rng.uniform(7, 16))
        bright = unit(canvas.samples(canvas.filtered(canvas.white_spectrum(), tone)))
        return unit(unit(self.rumble() * gusts) + unit(bright * gusts * gusts))
