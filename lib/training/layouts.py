"""The models' layers. lib/src/network/model.h says how they are run."""

from dataclasses import dataclass
from enum import IntEnum

from analysis import BAND_SLOTS, BIN_FEATURES, FINE_INPUTS, INPUTS, STRIPS


class Kind(IntEnum):
    INPUT = 0
    LINEAR = 1
    TANH = 2
    LSTM = 3


@dataclass(frozen=True)
class Layer:
    kind: Kind
    width: int  # outputs per strip
    sources: tuple[str, ...] = ()  # whose outputs add up to its input
    strips: int = 1  # equal parts of the input, which share the weights
    span: int = 1  # how many neighbouring strips each one reads
    starts_silent: bool = False  # so that it can join a trained network without harm


Layout = dict[str, Layer]

FACTORS = (1 + BIN_FEATURES) * BAND_SLOTS

LEARNED: Layout = {
    "bands": Layer(Kind.INPUT, INPUTS),
    "dense": Layer(Kind.TANH, 128, ("bands",)),
    "first": Layer(Kind.LSTM, 128, ("dense",)),
    "second": Layer(Kind.LSTM, 128, ("first",)),
    "factors": Layer(Kind.LINEAR, FACTORS, ("first", "second")),
}

# The layers that have the names of `LEARNED`'s can start from its weights.
DEEP: Layout = {
    "bands": LEARNED["bands"],
    "bins": Layer(Kind.INPUT, FINE_INPUTS),
    "local": Layer(Kind.TANH, 64, ("bins",), STRIPS, span=3),
    "local_memory": Layer(Kind.LSTM, 64, ("local",), STRIPS),
    "summary": Layer(Kind.TANH, 128, ("local", "local_memory"), starts_silent=True),
    "dense": LEARNED["dense"],
    "first": Layer(Kind.LSTM, 128, ("dense", "summary")),
    "second": LEARNED["second"],
    "factors": LEARNED["factors"],
    "context": Layer(Kind.TANH, 64 * STRIPS, ("first", "second")),
    "mixed": Layer(Kind.TANH, 64, ("local", "local_memory"), STRIPS, span=3),
    "mixed_memory": Layer(Kind.LSTM, 64, ("mixed", "context"), STRIPS),
    "remixed": Layer(Kind.TANH, 64, ("mixed", "mixed_memory"), STRIPS, span=3),
    "late_summary": Layer(Kind.TANH, 64, ("mixed_memory", "remixed")),
    "third": Layer(Kind.LSTM, 64, ("late_summary",)),
    "late_context": Layer(Kind.TANH, 64 * STRIPS, ("late_summary", "third")),
    "late_memory": Layer(Kind.LSTM, 64, ("remixed", "late_context"), STRIPS),
    "late": Layer(Kind.TANH, 64, ("remixed", "late_memory"), STRIPS, span=3, starts_silent=True),
    "detail": Layer(
        Kind.LINEAR, 64, ("mixed_memory", "remixed", "late"), STRIPS, starts_silent=True
    ),
}

LAYOUTS = {"learned": LEARNED, "deep": DEEP}
