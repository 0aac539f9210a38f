"""Reads and writes the library's model files, which lib/src/network/model.h describes."""

import io
import struct
from pathlib import Path

import numpy as np
import torch

from network import LAYERS, Network

MAGIC = b"QUELLNET"
VERSION = 1
LINEAR, TANH, LSTM = range(3)
# Each layer's type, and how many of the outputs before it add up to its input.
LAYOUT = ((TANH, 1), *[(LSTM, 1)] * LAYERS, (LINEAR, LAYERS))
FILE_HEADER = struct.Struct("<8s2I")
LAYER_HEADER = struct.Struct("<4I")


@torch.no_grad()
def write_model(network: Network, path: Path) -> None:
    parts = [FILE_HEADER.pack(MAGIC, VERSION, len(LAYOUT))]
    for (kind, summed), (matrices, biases) in zip(LAYOUT, network.layers(), strict=True):
        weights = torch.cat(matrices, dim=1).cpu()
        scales = (weights.abs().amax(1) / 32767).clamp(min=1e-20)
        steps = (weights / scales[:, None]).round().to(torch.int16)
        parts.append(LAYER_HEADER.pack(kind, summed, *weights.shape))
        parts += [x.numpy().tobytes() for x in (torch.stack(biases).sum(0).cpu(), scales, steps)]
    path.write_bytes(b"".join(parts))


@torch.no_grad()
def read_model(path: Path) -> Network:
    file = io.BytesIO(path.read_bytes())
    if file.read(FILE_HEADER.size) != FILE_HEADER.pack(MAGIC, VERSION, len(LAYOUT)):
        raise SystemExit(f"{path} is not a model of this network")

    def take(count: int, dtype: str) -> torch.Tensor:
        return torch.tensor(np.frombuffer(file.read(count * np.dtype(dtype).itemsize), dtype))

    network = Network()
    for matrices, biases in network.layers():
        _, _, rows, columns = LAYER_HEADER.unpack(file.read(LAYER_HEADER.size))
        bias, scales = take(rows, "<f4"), take(rows, "<f4")
        weights = take(rows * columns, "<i2").view(rows, columns) * scales[:, None]
        for matrix, part in zip(matrices, weights.chunk(len(matrices), dim=1), strict=True):
            matrix.copy_(part)
        for part in biases:
            part.copy_(bias / len(biases))
    return network
