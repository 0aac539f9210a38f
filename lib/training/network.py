"""Runs a layout of layers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from layouts import Kind, Layer, Layout

State = dict[str, tuple[Tensor, Tensor]]  # each LSTM's outputs and cells, as (clip, unit)

tanh = torch.compile(lambda x: 2 * (2 * x).sigmoid() - 1, dynamic=True)  # faster than its own


def parameters_of(module: nn.Module) -> tuple[list[Tensor], list[Tensor]]:
    """Matrices and biases. Within a layer, the first stand side by side and the second add up."""
    parameters = list(module.parameters())
    return [p for p in parameters if p.ndim == 2], [p for p in parameters if p.ndim == 1]


@torch.no_grad()
def make_module(layer: Layer, inputs: int) -> nn.Module:
    if layer.kind == Kind.LSTM:
        # LSTMs train three times faster than GRUs on a CPU, where PyTorch has a fused kernel.
        lstm = nn.LSTM(inputs, layer.width)
        lstm.bias_ih_l0[layer.width : 2 * layer.width] = 1  # at first it remembers
        return lstm
    linear = nn.Linear(inputs * layer.span, layer.width)
    for parameter in linear.parameters():
        parameter *= 1e-3 if layer.starts_silent else 1  # not 0, which would count as pruned
    return linear


def across_strips(linear: nn.Linear, strips: Tensor, span: int) -> Tensor:
    """On (frame, clip, strip, input). As a convolution, it needs no copy of the neighbours."""
    if span == 1:
        return linear(strips)
    kernel = linear.weight.unflatten(1, (1, span, -1)).permute(0, 3, 1, 2)
    result = functional.conv2d(strips.permute(0, 3, 1, 2), kernel, linear.bias, 1, (0, span // 2))
    return result.permute(0, 2, 3, 1)


class Network(nn.Module):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.layers = nn.ModuleDict()
        for name, layer in layout.items():
            if layer.kind != Kind.INPUT:
                source = layout[layer.sources[0]]
                self.layers[name] = make_module(layer, source.width * source.strips // layer.strips)

    def forward(
        self, inputs: list[Tensor], state: State, hops_per_step: int
    ) -> tuple[list[Tensor], State]:
        """From the input layers to the linear ones, all (clip, frame, ...). No state is a start."""
        given = iter(inputs)
        signals: dict[str, Tensor] = {}
        sums: dict[tuple[str, ...], Tensor] = {}
        outputs, new_state = [], {}
        for name, layer in self.layout.items():
            if layer.kind == Kind.INPUT:
                signals[name] = next(given)[:, ::hops_per_step].transpose(0, 1).contiguous()
                continue
            if layer.sources not in sums:
                first, *others = (signals[source] for source in layer.sources)
                sums[layer.sources] = sum(others, first)
            strips = sums[layer.sources].unflatten(2, (layer.strips, -1))
            frames, clips = strips.shape[:2]
            if layer.kind == Kind.LSTM:
                before = state.get(name) and [x.view(1, -1, layer.width) for x in state[name]]
                result, (hidden, cell) = self.layers[name](strips.flatten(1, 2), before)
                new_state[name] = (hidden.detach().view(clips, -1), cell.detach().view(clips, -1))
            else:
                result = across_strips(self.layers[name], strips, layer.span)
            result = result.reshape(frames, clips, -1)
            signals[name] = tanh(result) if layer.kind == Kind.TANH else result
            if layer.kind == Kind.LINEAR:
                held = result.repeat_interleave(hops_per_step, 0) if hops_per_step > 1 else result
                outputs.append(held.transpose(0, 1).contiguous())
        return outputs, new_state
