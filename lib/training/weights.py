"""Writes a trained network for the library, and its outputs for the library's test."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from corpus import Samples
from library import Analyzer
from network import Network, at_bins, fresh_state, log_odds

# As in lib/src/estimators/learned/weights.h.
ACTIVATION_SCALE = 512
BLOCK_ROWS = 128
LARGEST_FEATURE = 4
REFERENCE_FRAMES = (0, 29, 45, 59)


def dense_layer(weight: Tensor, bias: Tensor, largest_input: float) -> bytes:
    # The second bound keeps the largest possible sum inside 32 bits, with room for rounding.
    overflow = weight.abs().sum(1) * largest_input * ACTIVATION_SCALE * 256 / (0.95 * 2**31)
    scale = torch.maximum(weight.abs().amax(1) / 127, overflow).clamp(min=1e-12)
    quads = (weight / scale[:, None]).unflatten(1, (-1, 2, 2))
    low = quads[:, :, 1].round()
    words = (256 * (quads[:, :, 0] - low / 256).round() + low).to(torch.int16)
    blocks = words.unflatten(0, (-1, BLOCK_ROWS)).transpose(1, 2)
    parts = (blocks, scale / (256 * ACTIVATION_SCALE), bias)
    return b"".join(part.contiguous().numpy().tobytes() for part in parts)


def write_weights(network: Network, path: Path) -> None:
    p = network.state_dict()
    layers = [dense_layer(p["input.weight"], p["input.bias"], LARGEST_FEATURE)]
    for prefix in (f"recurrent.{index}." for index in range(len(network.recurrent))):
        weight = torch.cat([p[prefix + "weight_ih_l0"], p[prefix + "weight_hh_l0"]], dim=1)
        layers.append(dense_layer(weight, p[prefix + "bias_ih_l0"] + p[prefix + "bias_hh_l0"], 1))
    layers.append(dense_layer(p["output.weight"], p["output.bias"], len(network.recurrent)))
    path.write_bytes(b"".join(layers))


def reference_signal() -> Samples:
    """Noise, then a gliding buzz in it. tests/unit/learned_test.cc makes the same."""
    n = np.arange(9760)
    noise = np.sin(n * n * 1.0) * 0.01
    phase = 2 * np.pi * (140 * n / 16000 + 30 * (n / 16000) ** 2)
    buzz = sum(np.sin(h * phase) / h for h in range(1, 21)) * 0.05 * (n >= 4800)
    return np.asarray(noise + buzz, dtype=np.float32)


@torch.no_grad()
def write_reference(network: Network, module: Path, path: Path) -> None:
    """The unquantised network's gains: a line per frame, its number and then its bins."""
    analyzer = Analyzer(module, 16000, 20)
    frames = analyzer.allocate(1, REFERENCE_FRAMES[-1] + 1)
    analyzer.analyze(reference_signal(), reference_signal(), frames, 0)
    outputs, _ = network(frames.inputs, fresh_state(1))
    gains = log_odds(at_bins(outputs, analyzer.interpolation), frames.bins).sigmoid()[0]
    lines = (" ".join([str(i), *(f"{gain:.3f}" for gain in gains[i])]) for i in REFERENCE_FRAMES)
    path.write_text("\n".join(lines) + "\n")
