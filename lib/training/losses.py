"""What training minimises. Powers are relative to the clip's speech level."""

import torch
from torch import Tensor
from torch.nn import functional

from library import BIN_FEATURES, Analyzer
from network import VOICE_OUTPUT, at_bins, log_odds

COMPRESSION = 0.3
PHASE_SHARE = 0.3
LOST_SPEECH_WEIGHT = 2
DISTORTION_WEIGHT = 0.006
ENVELOPE_WEIGHT = 0.6
VOICE_WEIGHT = 0.008
LEAK_WEIGHT = 0.005
ENVELOPE_SECONDS = 0.384
ACTIVE_WITHIN_DB = 40


def speech_activity(bins: Tensor) -> Tensor:
    """1 for the clean frames near the clip's loudest."""
    energy = bins[:, :, BIN_FEATURES + 1].mean(-1)
    loudest = energy.amax(1, keepdim=True).clamp(min=1)
    return (energy > loudest * 10 ** (-ACTIVE_WITHIN_DB / 10)).float()


@torch.compile(dynamic=False)
def spectral_terms(factors: Tensor, bins: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns the compressed error, each frame's plain error, and the output's power."""
    noisy, clean = bins[:, :, BIN_FEATURES] + 1e-12, bins[:, :, BIN_FEATURES + 1] + 1e-12
    cross = bins[:, :, BIN_FEATURES + 2]
    log_gain = functional.logsigmoid(log_odds(factors, bins))
    log_noisy, log_clean = noisy.log() / 2, clean.log() / 2

    # With a real gain, the errors of compressed magnitudes and of compressed complex values add up
    # to one square, about a target that shrinks as the noisy phase goes wrong.
    cosine = cross * (-log_noisy - log_clean).exp()
    target = (COMPRESSION * log_clean).exp() * (1 - PHASE_SHARE + PHASE_SHARE * cosine)
    error = (COMPRESSION * (log_gain + log_noisy)).exp() - target
    # Compression makes doubt cheapest to settle by muting. Losing clear speech must cost more.
    clarity = (clean / noisy).clamp(max=1).square()
    compressed = (error.square() * (1 + LOST_SPEECH_WEIGHT * clarity * (error < 0))).mean()

    gain = log_gain.exp()
    power = gain * gain * noisy
    return compressed, (power - 2 * gain * cross + clean).mean(-1), power


class Loss:
    def __init__(self, analyzer: Analyzer) -> None:
        self.interpolation = analyzer.interpolation
        edges = 150 * 2 ** ((2 * torch.arange(16) - 1) / 6)
        inside = (analyzer.hertz[:, None] >= edges[:-1]) & (analyzer.hertz[:, None] < edges[1:])
        self.third_octaves = inside[:, inside.any(0)].float()
        self.window = round(ENVELOPE_SECONDS * analyzer.rate / analyzer.hop)

    def __call__(self, outputs: Tensor, bins: Tensor, active: Tensor) -> Tensor:
        compressed, error, power = spectral_terms(at_bins(outputs, self.interpolation), bins)
        # In decibels, so that nearly clean speech is left alone.
        distortion = (error.mean(1).clamp(min=0) + 3e-4).log().mean()
        # Also in decibels, down to -20: a click in a pause is too short to count otherwise.
        left, there = (
            (x.mean(-1) * (1 - active)).sum(1) for x in (power, bins[:, :, BIN_FEATURES])
        )
        leak = (left / (there + 0.1) + 0.01).log().mul((1 - active).mean(1).sqrt()).mean()
        envelope = self._envelope_mismatch(power, bins[:, :, BIN_FEATURES + 1], active)
        voice = functional.binary_cross_entropy_with_logits(
            outputs[..., VOICE_OUTPUT].float(),
            active,
            weight=1.3 - 0.5 * active,  # pauses are rarer
        )
        return (
            compressed
            + DISTORTION_WEIGHT * distortion
            + ENVELOPE_WEIGHT * envelope
            + LEAK_WEIGHT * leak
            + VOICE_WEIGHT * voice
        )

    def _envelope_mismatch(self, power: Tensor, clean_power: Tensor, active: Tensor) -> Tensor:
        """One minus the correlation of third-octave envelopes over active frames, as in STOI."""
        step = max((power.shape[1] - self.window) // 6, 1)
        output, clean = (
            (x @ self.third_octaves + 1e-8).sqrt().unfold(1, self.window, step)
            for x in (power, clean_power)
        )
        mask = active.unfold(1, self.window, step)[:, :, None]
        count = mask.sum(-1, keepdim=True) + 1e-3

        def total(x: Tensor) -> Tensor:
            return (x * mask).sum(-1, keepdim=True)

        scale = ((total(clean * clean) + 1e-8) / (total(output * output) + 1e-8)).sqrt()
        output = torch.minimum(output * scale, 6.6 * clean)
        output, clean = (x - total(x) / count for x in (output, clean))
        norms = ((total(clean * clean) + 1e-6) * (total(output * output) + 1e-6)).sqrt()
        weight = (count * (count > self.window / 4)).expand_as(norms)
        return ((1 - total(clean * output) / norms) * weight).sum() / (weight.sum() + 1)
