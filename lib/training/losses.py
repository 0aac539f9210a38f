"""What training minimises. Powers are relative to the clip's speech level.

The output is judged after synthesis, in frames of the loss's own: overlap-add smears what the gains
ask for, and the network can learn to allow for that.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from analysis import BAND_SLOTS
from batches import Targets

COMPRESSION = 0.3
PHASE_SHARE = 0.3
SPECTRUM_WEIGHT = 4.0
LOST_SPEECH_WEIGHT = 2
DISTORTION_WEIGHT = 0.01
MUTING_WEIGHT = 0.35
ENVELOPE_WEIGHT = 1.0
LOUDNESS_WEIGHT = 0.1
VOICE_WEIGHT = 0.008
LEAK_WEIGHT = 0.014

VOICE_OUTPUT = BAND_SLOTS - 1
FRAME_SECONDS = 0.032
WIDEBAND_HZ = 8000
WIDEBAND_BINS = round(WIDEBAND_HZ * FRAME_SECONDS)
HIGH_BIN_STRIDE = 10
ENVELOPE_SECONDS = 0.384
SYLLABLE_SECONDS = 0.32
BARK_BANDS = 48
SPEECH_DB_SPL = 83
GAIN_FLOOR = 10 ** (-40 / 20)  # past the default of max-attenuation, which users may raise
ROOM_TONE_DB = -52
ROOM_TONE_CORNER_HZ = 500
LARGEST_ROOM_TONE_GAIN = 10 ** (-20 / 20)

Spectra = tuple[Tensor, Tensor]  # real and imaginary parts, as (clip, frame, bin)


@torch.compile(dynamic=False)
def windowed(samples: Tensor, window: Tensor) -> Tensor:
    """Frames that overlap by half. The gradient of `unfold` is many times slower."""
    hop = len(window) // 2
    hops = samples[:, : samples.shape[1] // hop * hop].unflatten(1, (-1, hop))
    return torch.cat([hops[:, :-1], hops[:, 1:]], -1) * window


def judged(bins: Tensor) -> Tensor:
    """Those below the Nyquist frequency, and above the wide band only a sample."""
    bins = bins[..., :-1]
    return torch.cat([bins[..., :WIDEBAND_BINS], bins[..., WIDEBAND_BINS::HIGH_BIN_STRIDE]], -1)


@torch.compile(dynamic=False)
def judged_parts(pairs: Tensor) -> Spectra:
    return judged(pairs[..., 0]), judged(pairs[..., 1])


def with_room_tone(clean: Spectra, noisy: Spectra, room_tone: Tensor) -> Spectra:
    """Adds the noise, lowered to a steady power. Aiming at silence would erode weak speech."""
    real, imag = noisy[0] - clean[0], noisy[1] - clean[1]
    power = real * real + imag * imag
    level = torch.maximum(power.mean(1, keepdim=True), power / 4) + 1e-12
    gain = (room_tone / level).sqrt().clamp(GAIN_FLOOR, LARGEST_ROOM_TONE_GAIN)
    return clean[0] + gain * real, clean[1] + gain * imag


@torch.compile(dynamic=False)
def bin_terms(
    output: Spectra, clean: Spectra, noisy: Spectra, room_tone: Tensor
) -> tuple[Tensor, ...]:
    """Per frame, the compressed error, plain error and clear speech lost; and the three powers."""
    clean = with_room_tone(clean, noisy, room_tone)
    powers = [real * real + imag * imag + 1e-12 for real, imag in (output, clean, noisy)]
    output_power, clean_power, noisy_power = powers
    cross = output[0] * clean[0] + output[1] * clean[1]
    made, meant = ((COMPRESSION / 2 * power.log()).exp() for power in powers[:2])
    # Compression makes doubt cheapest to settle by muting. Losing clear speech must cost more.
    clarity = (clean_power / noisy_power).clamp(max=1).square()
    magnitude = (made - meant).square() * (1 + LOST_SPEECH_WEIGHT * clarity * (made < meant))
    phase = 2 * made * meant * (1 - cross * (output_power * clean_power).rsqrt())
    return (
        (magnitude + PHASE_SHARE * phase).mean(-1),
        (output_power - 2 * cross + clean_power).mean(-1),
        ((clean_power - cross) * clarity).mean(-1),
        *(power.bfloat16() for power in powers),
    )


@torch.compile(dynamic=False)
def envelope_mismatch(power: Tensor, clean_power: Tensor, active: Tensor, window: int) -> Tensor:
    """One minus the correlation of third-octave envelopes over active frames, as in STOI."""
    step = max((power.shape[1] - window) // 4, 1)
    starts = range(0, power.shape[1] - window + 1, step)
    output, clean, mask = (
        torch.stack([x[:, start : start + window] for start in starts], 1)
        for x in ((power + 1e-8).sqrt(), (clean_power + 1e-8).sqrt(), active[..., None])
    )
    count = mask.sum(2, keepdim=True) + 1e-3

    def total(x: Tensor) -> Tensor:
        return (x * mask).sum(2, keepdim=True)

    scale = ((total(clean * clean) + 1e-8) / (total(output * output) + 1e-8)).sqrt()
    output = torch.minimum(output * scale, 6.6 * clean)
    output, clean = (x - total(x) / count for x in (output, clean))
    energy = total(clean * clean)
    norms = ((energy + 1e-6) * (total(output * output) + 1e-6)).sqrt()
    # A band that is empty, or a steady tone, has no envelope to keep.
    weight = count * (count > window / 4) * (energy > 1e-4)
    return ((1 - total(clean * output) / norms) * weight).sum() / (weight.sum() + 1)


@torch.compile(dynamic=False)
def loudness_disturbance(output: Tensor, clean: Tensor, threshold: Tensor, syllable: int) -> Tensor:
    """The audible difference in Zwicker loudness, from power per Bark; after ITU-T P.862.

    What was added counts for more than what is missing, and a syllable's worst moment for more
    than its mean, so that a click under speech is not averaged away.
    """
    heard, meant = (0.187 * (0.23 * (x + threshold).log()).exp() for x in (output, clean))
    masked = 0.25 * (torch.minimum(heard, meant) - 0.187 * (2 * threshold) ** 0.23).clamp(min=0)
    audible = ((heard - meant).abs() - masked).clamp(min=0)
    excess = ((output + 50) / (clean + 50)).clamp(max=10)
    added = audible * (excess * 1.3 * (excess - 2).clamp(0, 1)).clamp(max=12)

    def over_time(frames: Tensor) -> Tensor:
        # P.862 has a hard limit here, which would leave the loudest clicks without a gradient.
        syllables = (40 * (frames / 40).log1p()).unfold(1, syllable, syllable // 2)
        return ((syllables**6).mean(-1) + 1e-6).pow(1 / 3).mean(1).sqrt().mean()

    barks = 21
    symmetric = over_time(barks * (audible.square().mean(-1) + 1e-6).sqrt())
    return 0.1 * symmetric + 0.031 * over_time(barks * added.mean(-1))


def bark(hertz: Tensor) -> Tensor:
    return 13 * torch.atan(0.00076 * hertz) + 3.5 * torch.atan((hertz / 7500) ** 2)


def bark_filters(hertz: Tensor) -> tuple[Tensor, Tensor]:
    """(bin, band) weights that give power per Bark, 1 being 0 dB SPL; and the hearing threshold."""
    fine = torch.arange(80, WIDEBAND_HZ, 5.0)
    band = ((bark(fine) - bark(fine[0])) / (bark(fine[-1] + 5) - bark(fine[0])) * BARK_BANDS).long()
    inside = functional.one_hot(band).float()
    nearest = ((fine[None] - hertz[:, None]).abs() <= hertz[1] / 2).float()
    share = nearest / nearest.sum(0).clamp(min=1) @ inside / len(fine)
    khz = fine @ inside / inside.sum(0) / 1000
    threshold_db = 3.64 * khz**-0.8 - 6.5 * torch.exp(-0.6 * (khz - 3.3) ** 2)  # Terhardt 1979
    density = 10 ** (SPEECH_DB_SPL / 10) * BARK_BANDS / 21
    return share * density, 10 ** (threshold_db / 10) + 30


class Loss(nn.Module):
    def __init__(self, rate: int) -> None:
        super().__init__()
        length = round(FRAME_SECONDS * rate)
        self.hann = nn.Buffer(functional.normalize(torch.hann_window(length), dim=0))
        hertz = judged(torch.fft.rfftfreq(length, 1 / rate))
        edges = 150 * 2 ** ((2 * torch.arange(16) - 1) / 6)
        third_octaves = (hertz[:, None] >= edges[:-1]) & (hertz[:, None] < edges[1:])
        barks, threshold = bark_filters(hertz)
        mean = torch.full((len(barks), 1), 1 / len(barks))
        self.bands = nn.Buffer(torch.cat([barks, third_octaves, mean], dim=1).bfloat16())
        self.threshold = nn.Buffer(threshold)
        pink = 1 / (1 + hertz / ROOM_TONE_CORNER_HZ)
        self.room_tone = nn.Buffer(pink / pink[:WIDEBAND_BINS].mean() * 10 ** (ROOM_TONE_DB / 10))
        self.window, self.syllable = (
            round(2 * seconds / FRAME_SECONDS) for seconds in (ENVELOPE_SECONDS, SYLLABLE_SECONDS)
        )

    def _spectra(self, samples: Tensor) -> Spectra:
        return judged_parts(torch.view_as_real(torch.fft.rfft(windowed(samples, self.hann))))

    def forward(self, samples: Tensor, band_outputs: Tensor, targets: Targets) -> Tensor:
        references = (x[:, :-1].flatten(1) for x in (targets.clean, targets.noisy))
        spectra = map(self._spectra, (samples, *references))
        compressed, error, lost, *powers = bin_terms(*spectra, self.room_tone)
        output, clean, noisy = ((power @ self.bands).float() for power in powers)
        output_total, noisy_total, clean_total = (x[..., -1] for x in (output, noisy, clean))
        centres = torch.arange(1, output.shape[1] + 1) * (len(self.hann) // 2)
        active = targets.active[:, (centres / targets.clean.shape[-1]).round().long()]

        # In decibels, so that nearly clean speech is left alone.
        distortion = (error.mean(1).clamp(min=0) + 3e-4).log().mean()
        # Whatever its level or its spectrum, a voice that stands clear of the noise must pass.
        muting = (lost.mean(1) / (clean_total.mean(1) + 1e-3)).square().mean()
        # Also in decibels, down to the floor: a click in a pause is too short to count otherwise.
        left, there = ((x * (1 - active)).sum(1) for x in (output_total, noisy_total))
        leak = (left / (there + 0.02) + GAIN_FLOOR**2).log() * (1 - active).mean(1).sqrt()
        envelope = envelope_mismatch(
            output[..., BARK_BANDS:-1], clean[..., BARK_BANDS:-1], active, self.window
        )
        floored = output + GAIN_FLOOR**2 * noisy
        loudness = loudness_disturbance(
            floored[..., :BARK_BANDS], clean[..., :BARK_BANDS], self.threshold, self.syllable
        )
        voice = functional.binary_cross_entropy_with_logits(
            band_outputs[..., VOICE_OUTPUT].float(),
            targets.voiced,
            weight=1.3 - 0.5 * targets.voiced,  # pauses are rarer
        )
        return torch.stack(
            [
                SPECTRUM_WEIGHT * compressed.mean(),
                DISTORTION_WEIGHT * distortion,
                MUTING_WEIGHT * muting,
                LEAK_WEIGHT * leak.mean(),
                ENVELOPE_WEIGHT * envelope,
                LOUDNESS_WEIGHT * loudness,
                VOICE_WEIGHT * voice,
            ]
        )
