"""From a network's outputs to the samples that the library would make of them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from analysis import BAND_SLOTS, FINE_FEATURES, STRIPS, Analyzer


def weighed(factors: Tensor, features: Tensor) -> Tensor:
    """An offset and then a factor for each feature, on the last axis but one."""
    offset, *weights = factors.float().unbind(-2)
    return sum((weight * features[..., index, :] for index, weight in enumerate(weights)), offset)


@torch.compile(dynamic=False)
def fine_log_odds(detail: Tensor, fine: Tensor) -> Tensor:
    """What `deep` adds in its lowest bins. The first fine feature has no factor."""
    factors, features = (x.unflatten(-1, (STRIPS, FINE_FEATURES, -1)) for x in (detail, fine))
    return weighed(factors, features[..., 1:, :]).flatten(-2)


@torch.compile(dynamic=False)
def gains(factors: Tensor, features: Tensor, fine_odds: Tensor | None, high_odds: Tensor) -> Tensor:
    """The sigmoid of the log odds that each bin holds speech."""
    odds = weighed(factors, features)
    if fine_odds is not None:
        odds = odds + functional.pad(fine_odds, (0, odds.shape[-1] - fine_odds.shape[-1]))
    return torch.cat([odds, high_odds.float()], -1).sigmoid()


@torch.compile(dynamic=False)
def scaled(pairs: Tensor, gain: Tensor) -> Tensor:
    return pairs * gain[..., None]


@torch.compile(dynamic=False)
def overlap_added(frames: Tensor, window: Tensor, length: int) -> Tensor:
    older, newer = (frames[..., length - len(window) : length] * window).chunk(2, -1)
    return (newer[:, :-1] + older[:, 1:]).flatten(1)


class Synthesis(nn.Module):
    def __init__(self, analyzer: Analyzer) -> None:
        super().__init__()
        self.to_wideband, self.to_high = (
            nn.Buffer(part.contiguous())
            for part in analyzer.interpolation.tensor_split([analyzer.wideband_bins], dim=1)
        )
        self.window = nn.Buffer(analyzer.synthesis_window)
        self.length = analyzer.length

    def gains(self, inputs: list[Tensor], outputs: list[Tensor], features: Tensor) -> Tensor:
        """As (clip, frame, bin), with no floor. Above the wide band only the offset counts."""
        bands = outputs[0].unflatten(-1, (-1, BAND_SLOTS))
        return gains(
            bands @ self.to_wideband.to(bands.dtype),
            features,
            fine_log_odds(outputs[1], inputs[1]) if len(outputs) > 1 else None,
            bands[:, :, 0] @ self.to_high.to(bands.dtype),
        )

    def forward(self, gain: Tensor, spectra: Tensor) -> Tensor:
        """By overlap-add, so the last frame's newest hop is missing."""
        spectra = torch.view_as_complex(scaled(torch.view_as_real(spectra), gain))
        return overlap_added(torch.fft.irfft(spectra), self.window, self.length)
