"""Reads and writes the library's model files, which lib/src/network/model.h describes."""

import io
import struct
from pathlib import Path

import numpy as np
import torch

from layouts import LAYOUTS, Layout
from network import Network, parameters_of

MAGIC = b"QUELLNET"
VERSION = 1


def header(layout: Layout) -> bytes:
    names = list(layout)
    words = [VERSION, len(layout)]
    for layer in layout.values():
        sources = sum(1 << names.index(source) for source in layer.sources)
        words += [layer.kind, layer.width, sources, layer.strips, layer.span]
    return MAGIC + struct.pack(f"<{len(words)}I", *words)


@torch.no_grad()
def write_model(network: Network, path: Path) -> None:
    parts = [header(network.layout)]
    for matrices, biases in map(parameters_of, network.layers.values()):
        weights = torch.cat(matrices, dim=1).cpu()
        scales = (weights.abs().amax(1) / 32767).clamp(min=1e-20)
        steps = (weights / scales[:, None]).round().to(torch.int16)
        parts += [x.numpy().tobytes() for x in (torch.stack(biases).sum(0).cpu(), scales, steps)]
    path.write_bytes(b"".join(parts))


@torch.no_grad()
def read_model(path: Path) -> Network:
    data = path.read_bytes()
    layout = next((each for each in LAYOUTS.values() if data.startswith(header(each))), None)
    if layout is None:
        raise SystemExit(f"{path} has none of the layouts in layouts.py")
    file = io.BytesIO(data.removeprefix(header(layout)))

    def take(count: int, dtype: str) -> torch.Tensor:
        return torch.tensor(np.frombuffer(file.read(count * np.dtype(dtype).itemsize), dtype))

    network = Network(layout)
    for matrices, biases in map(parameters_of, network.layers.values()):
        rows, widths = len(biases[0]), [matrix.shape[1] for matrix in matrices]
        bias, scales = take(rows, "<f4"), take(rows, "<f4")
        weights = take(rows * sum(widths), "<i2").view(rows, -1) * scales[:, None]
        for matrix, part in zip(matrices, weights.split(widths, dim=1), strict=True):
            matrix.copy_(part)
        for part in biases:
            part.copy_(bias / len(biases))
    return network
