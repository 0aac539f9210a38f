"""Block sparsity, learnt in training. The library skips blocks of zeros."""

import torch
from torch import Tensor

from network import Network, parameters_of

BLOCK_ROWS = 16
BLOCK_COLUMNS = 4
# Per layer of `learned`, the blocks that each group of rows keeps. The kernel takes them in fours.
KEPT_BLOCKS = (32, 48, 48, 24)
FISHER_SMOOTHING = 0.995


def block_sums(matrix: Tensor) -> Tensor:
    return matrix.unflatten(1, (-1, BLOCK_COLUMNS)).unflatten(0, (-1, BLOCK_ROWS)).sum((1, 3))


def matrices_of(network: Network) -> list[Tensor]:
    return parameters_of(network)[0]


class Pruner:
    """Drops the blocks that the loss would miss least, by weight² times mean squared gradient."""

    def __init__(self, network: Network) -> None:
        self.layers = [parameters_of(layer)[0] for layer in network.layers.values()]
        self.matrices = matrices_of(network)
        self.fisher = [[torch.zeros_like(matrix) for matrix in layer] for layer in self.layers]
        self.masks = [self._spread(block_sums(m.detach().abs()) > 0) for m in self.matrices]

    @torch.no_grad()
    def weigh_gradients(self) -> None:
        fishers = (fisher for layer in self.fisher for fisher in layer)
        for matrix, fisher in zip(self.matrices, fishers, strict=True):
            fisher.lerp_(matrix.grad.square(), 1 - FISHER_SMOOTHING)

    def mask_gradients(self) -> None:
        for matrix, mask in zip(self.matrices, self.masks, strict=True):
            matrix.grad *= mask

    @torch.no_grad()
    def mask_weights(self, network: Network) -> None:
        for matrix, mask in zip(matrices_of(network), self.masks, strict=True):
            matrix *= mask

    @torch.no_grad()
    def prune(self, progress: float) -> None:
        """From 0 to 1. Quickly at first, while there is much to spare (Zhu and Gupta 2017)."""
        masks = []
        for matrices, fishers, kept in zip(self.layers, self.fisher, KEPT_BLOCKS, strict=True):
            saliency = block_sums(torch.cat(matrices, 1).square() * torch.cat(fishers, 1))
            count = round(kept + (saliency.shape[1] - kept) * (1 - progress) ** 2)
            keep = torch.zeros_like(saliency).scatter(1, saliency.topk(count).indices, 1)
            masks += self._spread(keep * saliency > 0).chunk(len(matrices), dim=1)
        self.masks = masks

    @staticmethod
    def _spread(blocks: Tensor) -> Tensor:
        return blocks.repeat_interleave(BLOCK_ROWS, 0).repeat_interleave(BLOCK_COLUMNS, 1).float()
