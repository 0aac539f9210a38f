"""The network that lib/src/estimators/learned runs."""

import torch
from torch import Tensor, nn

from library import BAND_SLOTS, BIN_FEATURES, INPUTS

HIDDEN = 128
LAYERS = 2
VOICE_OUTPUT = BAND_SLOTS - 1

State = list[tuple[Tensor, Tensor]]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.input = nn.Linear(INPUTS, HIDDEN)
        # LSTMs train three times faster than GRUs on a CPU, where PyTorch has a fused kernel.
        self.recurrent = nn.ModuleList(
            nn.LSTM(HIDDEN, HIDDEN, batch_first=True) for _ in range(LAYERS)
        )
        self.output = nn.Linear(HIDDEN, (1 + BIN_FEATURES) * BAND_SLOTS)
        with torch.no_grad():
            # At first the network remembers, and its gain is a function of the tracked SNR.
            for name, bias in self.recurrent.named_parameters():
                if "bias_ih" in name:
                    bias[HIDDEN : 2 * HIDDEN] = 1
            self.output.weight *= 0.3
            self.output.bias[:] = 0
            self.output.bias[2 * BAND_SLOTS : 4 * BAND_SLOTS] = 1

    def forward(self, inputs: Tensor, state: State) -> tuple[Tensor, State]:
        signal = torch.tanh(self.input(inputs))
        outputs, new_state = [], []
        for layer, memory in zip(self.recurrent, state, strict=True):
            signal, (hidden, cell) = layer(signal, memory)
            outputs.append(signal)
            new_state.append((hidden.detach(), cell.detach()))
        return self.output(sum(outputs[1:], outputs[0])), new_state


def fresh_state(clips: int) -> State:
    return [(torch.zeros(1, clips, HIDDEN), torch.zeros(1, clips, HIDDEN)) for _ in range(LAYERS)]


def at_bins(outputs: Tensor, interpolation: Tensor) -> Tensor:
    """(clip, frame, output) to (clip, frame, offset or factor, bin)."""
    return outputs.unflatten(-1, (-1, BAND_SLOTS)) @ interpolation.to(outputs.dtype)


def log_odds(factors: Tensor, bins: Tensor) -> Tensor:
    """That a bin holds speech. Its sigmoid is the gain."""
    result = factors[:, :, 0].float()
    for index in range(BIN_FEATURES):
        result = result + factors[:, :, index + 1].float() * bins[:, :, index]
    return result
