"""SOAP (Vyas et al. 2024): Adam in the eigenbases of each layer's gradient covariances."""

import torch
from torch import Tensor, nn

from network import parameters_of

MOMENTUM = 0.95
VARIANCE_SMOOTHING = 0.99
COVARIANCE_SMOOTHING = 0.98
COVARIANCE_INTERVAL = 2
BASIS_INTERVAL = 40
EARLY_BASIS_INTERVAL = 10


class Soap(nn.Module):
    """Optimises one layer, whose weights and bias make one matrix. Its state is in buffers."""

    def __init__(self, layer: nn.Module, weight_decay: float) -> None:
        super().__init__()
        self.matrices, biases = parameters_of(layer)
        self.columns = [*self.matrices, biases[0]]
        self.weight_decay = weight_decay
        shape = torch.column_stack(self.columns).shape
        self.steps = nn.Buffer(torch.tensor(0))
        self.row_covariance, self.column_covariance = (nn.Buffer(torch.zeros(n, n)) for n in shape)
        self.row_basis, self.column_basis = (nn.Buffer(torch.eye(n).bfloat16()) for n in shape)
        self.mean, self.variance = (nn.Buffer(torch.zeros(shape)) for _ in range(2))

    @torch.no_grad()
    def step(self, rate: float) -> None:
        gradient = torch.column_stack([part.grad for part in self.columns]).bfloat16()
        self._track_bases(gradient)
        rotated = (self.row_basis.T @ gradient @ self.column_basis).float()
        self.mean.lerp_(rotated, 1 - MOMENTUM)
        self.variance.lerp_(rotated.square(), 1 - VARIANCE_SMOOTHING)
        update = self.mean.lerp(rotated, 1 - MOMENTUM) / (self.variance.sqrt() + 1e-20)
        # Each unit's weights move by about `rate`, whatever the layer's size.
        update *= (update.numel() / self.matrices[0].shape[1]) ** 0.5 / (update.norm() + 1e-20)
        update = self.row_basis @ update.bfloat16() @ self.column_basis.T

        for matrix in self.matrices:
            matrix *= 1 - rate * self.weight_decay
        widths = [matrix.shape[1] for matrix in self.matrices]
        for part, change in zip(self.columns, update.split([*widths, 1], 1), strict=True):
            part.sub_(change.reshape(part.shape), alpha=rate)

    def _track_bases(self, gradient: Tensor) -> None:
        steps = int(self.steps)
        self.steps += 1
        if steps % COVARIANCE_INTERVAL == 0:
            self.row_covariance.lerp_((gradient @ gradient.T).float(), 1 - COVARIANCE_SMOOTHING)
            self.column_covariance.lerp_((gradient.T @ gradient).float(), 1 - COVARIANCE_SMOOTHING)
        if steps % (BASIS_INTERVAL if steps > BASIS_INTERVAL else EARLY_BASIS_INTERVAL) != 0:
            return
        plain_mean = self.row_basis.float() @ self.mean @ self.column_basis.float().T
        sides = (self.row_covariance, self.row_basis), (self.column_covariance, self.column_basis)
        for axis, (covariance, basis) in enumerate(sides):
            # One step of orthogonal iteration, with the strongest directions first.
            product = covariance @ basis.float()
            order = (product * basis).sum(0).argsort(descending=True)
            basis.copy_(torch.linalg.qr(product[:, order]).Q)
            self.variance.copy_(self.variance.index_select(axis, order))
        self.mean.copy_(self.row_basis.float().T @ plain_mean @ self.column_basis.float())
