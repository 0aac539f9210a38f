"""Pairs of noisy and clean audio, including the awkward cases that the element promises."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import signal

from corpus.store import Collection, Samples, of_kind
from mixing.canvas import Canvas, Curve, amplitude, unit
from mixing.noises import Noises
from mixing.sibilants import draw_out_sibilant, find_sibilant
from mixing.signalling import signalling
from mixing.targets import Targets

CLIP_SECONDS = 6.4
# Shares of the clips. The rest is plain speech.
VOICE_SHARE = 0.17
SIGNALLING_SHARE = 0.03
KEEP_MUSIC_SHARE = 0.06


@dataclass
class Pair:
    """The target, where there is any, has an RMS of about 1."""

    noisy: Samples
    clean: Samples
    voice: Samples  # the part of `clean` that the voice detector is to find
    keep_music: bool


class Pool:
    """Making a sound costs far more than mixing it, so each is used a few times."""

    def __init__(self, rng: Generator, make: Callable[[], Samples], size: int, uses: float) -> None:
        self.rng = rng
        self.make = make
        self.size = size
        self.uses = uses
        self.items: list[Samples] = []

    def draw(self) -> Samples:
        """A copy."""
        if len(self.items) < self.size:
            self.items.append(self.make())
            return self.items[-1].copy()
        if self.rng.random() * self.uses < 1:
            self.items[self.rng.integers(self.size)] = self.make()
        item = self.items[self.rng.integers(self.size)]
        return np.roll(item, self.rng.integers(len(item)))


class Mixer:
    def __init__(self, rng: Generator, corpus: list[Collection], rate: int) -> None:
        self.rng = rng
        self.canvas = Canvas(rng, rate, CLIP_SECONDS, of_kind(corpus, "room"))
        self.chance = self.canvas.chance
        targets, noises = Targets(self.canvas, corpus), Noises(self.canvas, corpus)
        self.speech = Pool(rng, targets.speech, 400, 3)
        self.voices = Pool(rng, targets.voice, 200, 3)
        self.music = Pool(rng, targets.music, 60, 3)
        self.layers = Pool(rng, noises.layer, 500, 5)
        self.hiss = Pool(rng, noises.coloured, 100, 8)
        self.rumble = Pool(rng, noises.rumble, 40, 20)

    def pair(self) -> Pair:
        kind = self.rng.random()
        if kind < SIGNALLING_SHARE:
            return self._signalling()
        keep_music = self.chance(KEEP_MUSIC_SHARE)
        is_speech = kind > SIGNALLING_SHARE + VOICE_SHARE
        voice = self._timed((self.speech if is_speech else self.voices).draw())
        nearly_clean = self.chance(0.13 if is_speech else 0.35)
        snr_db = self.rng.triangular(-6, 6, 24) + (0 if is_speech else 5)
        if nearly_clean:
            snr_db = self.rng.uniform(20, 70)

        clean = voice
        if keep_music and self.chance(0.7):
            alone = self.chance(0.65)
            voice = voice * np.float32(not alone)
            under = amplitude(0 if alone else self.rng.uniform(-20, 0))
            clean = voice + self._timed(self.music.draw()) * under
            noise = self.hiss.draw() * amplitude(-self.rng.uniform(8, 70))
        else:
            noise = self._noise(snr_db, may_be_music=is_speech and not keep_music)
        noisy, clean = self._through_line(clean + noise, clean)
        return Pair(noisy, clean, voice, keep_music)

    def _signalling(self) -> Pair:
        on_silence = self.chance(0.2)
        tones = signalling(self.canvas, on_silence)
        voice = np.zeros_like(tones)
        if self.chance(0.5) and not on_silence:
            seconds = self.rng.uniform(0.1, 4)
            self._scale_before(tones, seconds, 0)
            if self.chance(0.5):
                voice = self.speech.draw() * amplitude(self.rng.uniform(-10, 15))
                self._scale_before(voice[::-1], CLIP_SECONDS - seconds, 0)
        noise = (self.hiss if self.chance(0.8) else self.layers).draw()
        noise *= amplitude(-(90 if on_silence else self.rng.uniform(20, 70)))
        return Pair(tones + voice + noise, tones + voice, voice, self.chance(KEEP_MUSIC_SHARE))

    def _timed(self, target: Samples) -> Samples:
        rng = self.rng
        if self.chance(0.07):  # a quiet talker after a loud one, or the reverse
            change = amplitude(rng.uniform(-20, 32))
            self._scale_before(target, rng.uniform(1, 4), change)
            target /= np.sqrt(change)
        if self.chance(0.55):  # the talker starts late
            seconds = self.canvas.pick(rng.uniform(0.1, 0.8), rng.uniform(0.1, 2.5))
            start = round(seconds * self.canvas.rate)
            onset = find_sibilant(self.canvas, target) if self.chance(0.5) else 0
            if onset:
                target = np.roll(target, start - onset)
            self._scale_before(target, seconds, 0)
            if onset and self.chance(0.5):
                draw_out_sibilant(self.canvas, target, start)
        if self.chance(0.025):
            target[:] = 0
        return target

    def _noise(self, snr_db: float, may_be_music: bool) -> Samples:
        """One to three layers, the first the loudest."""
        rng = self.rng
        noise = (self.music if may_be_music and self.chance(0.02) else self.layers).draw()
        for _ in range(int(self.canvas.pick(0, 0, 1, 1, 2))):
            layer = (self.hiss if self.chance(0.3) else self.layers).draw()
            noise += layer * amplitude(rng.uniform(-20, 0))
        noise = unit(noise) * amplitude(-snr_db)
        if self.chance(0.2):
            noise += self.rumble.draw() * amplitude(rng.uniform(-10, 10) - min(snr_db, 25))
        if self.chance(0.08):  # the noise jumps, or the microphone is unmuted
            self._scale_before(noise, rng.uniform(0.5, 4), amplitude(-rng.uniform(10, 70)))
        elif self.chance(0.03):  # the noise stops
            self._scale_before(noise[::-1], rng.uniform(1, 5), amplitude(-rng.uniform(10, 40)))
        return noise

    def _through_line(self, noisy: Samples, clean: Samples) -> tuple[Samples, Samples]:
        """What happens after the microphone changes the target too."""
        canvas, rng = self.canvas, self.rng
        if self.chance(0.06):
            gain = self._clipping(noisy)
            noisy, clean = noisy * gain, clean * gain
        elif self.chance(0.04):
            gain = self._gain_control(noisy)
            noisy, clean = noisy * gain, clean * gain
        if (curve := self._bandwidth()) is not None:
            noisy, clean = (
                canvas.samples(canvas.filtered(canvas.spectrum(x), curve)) for x in (noisy, clean)
            )
        if self.chance(0.015):  # lost packets
            lost = np.repeat(rng.random(320) < rng.uniform(0.02, 0.2), canvas.length // 320)
            noisy, clean = noisy * ~lost, clean * ~lost
        return noisy + canvas.white(canvas.length) * amplitude(-rng.uniform(65, 120)), clean

    def _bandwidth(self) -> Curve | None:
        canvas = self.canvas
        if self.chance(0.05):
            return canvas.band_limit()
        edges = [hertz for hertz in (3800, 7600, 15000) if hertz < 0.45 * canvas.rate]
        if edges and self.chance(0.02 if len(edges) == 1 else 0.15):  # recorded at a lower rate
            return canvas.low_pass(canvas.pick(*edges), 800)
        return None

    def _clipping(self, noisy: Samples) -> Samples:
        """The gain that clips hard or softly, by up to 40 dB, and restores the level."""
        over = np.abs(noisy) * amplitude(self.rng.uniform(-8, 28)) + np.float32(1e-9)
        gain = np.minimum(1 / over, 1) if self.chance(0.7) else np.tanh(over) / over
        return self._levelled(noisy, gain)

    def _gain_control(self, noisy: Samples) -> Samples:
        """The gain of a compressor, which lifts the noise in pauses, or of a gate."""
        size = self.canvas.rate // 200
        pole = np.exp(-0.005 / self.canvas.log_uniform(0.02, 0.6))
        power = signal.lfilter([1 - pole], [1, -pole], np.square(noisy).reshape(-1, size).mean(1))
        slope = -self.rng.uniform(0.2, 0.5)
        gain = (power + 10 ** self.rng.uniform(-3, -1)) ** slope
        if self.chance(0.3):
            gain = np.where(power > np.quantile(power, self.rng.uniform(0.1, 0.5)), 1, 0.003)
        return self._levelled(noisy, np.repeat(gain.astype(np.float32), size))

    @staticmethod
    def _levelled(noisy: Samples, gain: Samples) -> Samples:
        return gain * np.float32(np.linalg.norm(noisy) / (np.linalg.norm(noisy * gain) + 1e-20))

    def _scale_before(self, samples: Samples, seconds: float, factor: float | np.float32) -> None:
        end = round(seconds * self.canvas.rate)
        ramp = samples[end : end + round(self.rng.uniform(0.002, 0.03) * self.canvas.rate)]
        samples[:end] *= factor
        ramp *= np.linspace(factor, 1, len(ramp), dtype=np.float32)
