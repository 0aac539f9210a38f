"""What is to be kept: speech, the voice's other sounds, and with `keep-music`, music."""

import numpy as np

from corpus.store import Collection, Samples
from mixing.canvas import Canvas, Spectrum, unit
from mixing.picker import Picker


class Targets:
    def __init__(self, canvas: Canvas, corpus: list[Collection]) -> None:
        self.canvas = canvas
        self._speech = Picker(canvas, corpus, "speech")
        self._voices = Picker(canvas, corpus, "voice")
        self._music = Picker(canvas, corpus, "music")

    def speech(self) -> Samples:
        canvas = self.canvas
        speed = np.exp(canvas.rng.triangular(-0.22, 0, 0.2))
        return self._recorded(self._speech.strung(canvas.pick(0.02, 0.2, 0.7), speed), 0.07)

    def voice(self) -> Samples:
        canvas = self.canvas
        if canvas.chance(0.15):  # pitch and formants moved together, as by a voice changer
            speed = canvas.pick(canvas.log_uniform(1.3, 3.5), canvas.log_uniform(0.6, 2.5))
            return self._recorded(self._speech.strung(0.2, speed), 0.15)
        if canvas.chance(0.03):  # a robot's voice, or a mistuned radio
            carrier = np.sin(np.float32(2 * np.pi * canvas.log_uniform(20, 400)) * canvas.time)
            return unit(self.speech() * carrier)
        if canvas.chance(0.06):  # people who talk at once
            return unit(np.sum([self.speech() for _ in range(int(canvas.pick(2, 3)))], axis=0))
        if canvas.chance(0.06):
            return self._overdriven(self.speech())
        speed = np.exp(canvas.rng.triangular(-0.3, 0, 0.5))
        voice = self._recorded(self._voices.strung(canvas.pick(0.02, 0.3, 1), speed), 0.15)
        return self._overdriven(voice) if canvas.chance(0.08) else voice

    def music(self) -> Samples:
        return self._recorded(self._music.strung(0, self.canvas.log_uniform(0.7, 1.6)), 0.25)

    def _overdriven(self, voice: Samples) -> Samples:
        """Before any noise joins it, as when it comes out of a loudspeaker."""
        limit = self.canvas.log_uniform(0.05, 1)
        return unit(voice.clip(-limit, limit))

    def _recorded(self, spectrum: Spectrum, band_limited_share: float) -> Samples:
        """Through a room and a microphone."""
        canvas, rng = self.canvas, self.canvas.rng
        tone = canvas.equalizer(rng.uniform(0, 4), rng.normal(0, 1)) + canvas.high_pass(55, 30)
        if canvas.chance(band_limited_share):
            tone += canvas.band_limit()
        elif canvas.chance(0.12):
            tone += canvas.high_pass(rng.uniform(80, 350), rng.uniform(6, 24))
        elif canvas.chance(0.06):
            tone += canvas.low_pass(canvas.log_uniform(3000, 12000), canvas.log_uniform(6, 100))
        if canvas.chance(0.17):
            spectrum = canvas.reverberated(spectrum)
        samples = canvas.samples(canvas.filtered(spectrum, tone))
        return unit(samples * canvas.envelope(0.7, canvas.pick(1, 1, 2, 6)))
