"""The network of `estimator=learned`."""

import torch
from torch import Tensor, nn

from analysis import BAND_SLOTS, BIN_FEATURES, INPUTS

HIDDEN = 128
LAYERS = 2
VOICE_OUTPUT = BAND_SLOTS - 1

State = list[tuple[Tensor, Tensor]]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.input = nn.Linear(INPUTS, HIDDEN)
        # LSTMs train three times faster than GRUs on a CPU, where PyTorch has a fused kernel.
        self.recurrent = nn.ModuleList(nn.LSTM(HIDDEN, HIDDEN) for _ in range(LAYERS))
        self.output = nn.Linear(HIDDEN, (1 + BIN_FEATURES) * BAND_SLOTS)
        with torch.no_grad():
            # At first the network remembers, and its gain is a function of the tracked SNR.
            for name, bias in self.recurrent.named_parameters():
                if "bias_ih" in name:
                    bias[HIDDEN : 2 * HIDDEN] = 1
            self.output.weight *= 0.3
            self.output.bias[:] = 0
            self.output.bias[2 * BAND_SLOTS : 4 * BAND_SLOTS] = 1

    def forward(self, inputs: Tensor, state: State, hops_per_step: int) -> tuple[Tensor, State]:
        """From (clip, frame, input) to (clip, frame, output)."""
        signal = torch.tanh(self.input(inputs[:, ::hops_per_step].transpose(0, 1)))
        outputs, new_state = [], []
        for layer, memory in zip(self.recurrent, state, strict=True):
            signal, (hidden, cell) = layer(signal, memory)
            outputs.append(signal)
            new_state.append((hidden.detach(), cell.detach()))
        result = self.output(sum(outputs[1:], outputs[0]).transpose(0, 1))
        if hops_per_step > 1:
            result = result.repeat_interleave(hops_per_step, 1)
        return result, new_state

    def layers(self) -> list[tuple[list[Tensor], list[Tensor]]]:
        """Per layer, the matrices that stand side by side, and the biases that add up."""
        return [
            ([self.input.weight], [self.input.bias]),
            *(
                ([lstm.weight_ih_l0, lstm.weight_hh_l0], [lstm.bias_ih_l0, lstm.bias_hh_l0])
                for lstm in self.recurrent
            ),
            ([self.output.weight], [self.output.bias]),
        ]


def fresh_state(clips: int, device: str = "cpu") -> State:
    zeros = torch.zeros(1, clips, HIDDEN, device=device)
    return [(zeros, zeros)] * LAYERS


def at_bins(outputs: Tensor, interpolation: Tensor) -> Tensor:
    """(clip, frame, output) to (clip, frame, offset or factor, bin)."""
    return outputs.unflatten(-1, (-1, BAND_SLOTS)) @ interpolation.to(outputs.dtype)


def log_odds(factors: Tensor, bins: Tensor) -> Tensor:
    """That a bin holds speech. Its sigmoid is the gain."""
    offset, *weights = factors.float().unbind(2)
    return sum((weight * bins[:, :, index] for index, weight in enumerate(weights)), offset)
