"""Trains a model on a corpus. Run it again to resume."""

import argparse
import ctypes
import random
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor
from torch.optim import swa_utils
from torch.utils import data

from analysis import Analyzer
from batches import CHUNK_FRAMES, FRAMINGS, Batch, Batches
from layouts import LAYOUTS
from losses import Loss
from model_file import read_model, write_model
from network import Network, State, parameters_of
from pruning import Pruner

BATCHES_UNDER_WAY = 4  # so that steps in a row see different clips
CONTINUED_SHARE = 0.25  # of clips start from the state that the last one left, as in a long call
BIAS_RATE = 0.2  # of the matrices'
WARM_UP_STEPS = 100
PRUNING_INTERVAL = 50
AVERAGED_STEPS = 300
CHECKPOINT_STEPS = 500


def chunk_losses(
    network: Network, batches: Iterator[Batch], args: argparse.Namespace
) -> Iterator[Tensor]:
    """The loss's terms on one chunk after another, without end."""
    analyzers = {framing: Analyzer(args.module, *framing) for framing in FRAMINGS}
    losses = {framing: Loss(analyzer).to(args.device) for framing, analyzer in analyzers.items()}
    state: State = {}
    for batch in batches:
        keep = torch.rand(args.clips, 1, device=args.device) < CONTINUED_SHARE
        state = {name: (hidden * keep, cell * keep) for name, (hidden, cell) in state.items()}
        chunks = (x.to(args.device).split(CHUNK_FRAMES, 1) for x in batch.tensors)
        for bins, active, voiced, *inputs in zip(*chunks, strict=True):
            with torch.autocast(args.device, torch.bfloat16):
                outputs, state = network(inputs, state, analyzers[batch.framing].hops_per_step)
            yield losses[batch.framing](inputs, outputs, bins, active, voiced)


def keep_freed_memory() -> None:
    """Otherwise glibc maps every large array afresh, and page faults take a third of the time."""
    trim_threshold, mmap_max = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(mmap_max, 0)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("model", choices=LAYOUTS)
    add("corpus", type=Path)
    add("work", type=Path, help="gets checkpoint.pt and MODEL.model")
    add("--start", type=Path, help="a model file to take layers from; zeros stay zeros")
    add("--steps", type=int, default=100000, help="in all")
    add("--rate", type=float, default=0.006, help="Muon's highest learning rate")
    add("--weight-decay", type=float, default=0.01)
    add("--decay", type=float, default=0.7, help="share of the steps over which the rate falls")
    add("--prune", type=int, nargs=2, default=[0, 0], help="first and last step of pruning")
    add("--clips", type=int, default=32, help="in a batch")
    add("--threads", type=int, default=1, help="for the network")
    add("--workers", type=int, default=0, help="extra processes that make batches")
    add("--device", default="cpu", help="or cuda")
    add("--seed", type=int, default=1)
    add("--module", type=Path, default=Path("build/lib/training/libquell-training.so"))
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    keep_freed_memory()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.compiler.config.recompile_limit = 4 * len(FRAMINGS)
    torch.manual_seed(args.seed)
    random.seed(args.seed)
    args.work.mkdir(parents=True, exist_ok=True)

    network = Network(LAYOUTS[args.model]).to(args.device)
    if args.start:
        network.load_state_dict(read_model(args.start).state_dict(), strict=False)
    matrices, biases = parameters_of(network)
    optimizers = {
        torch.optim.Muon(matrices, weight_decay=args.weight_decay): args.rate,
        torch.optim.Adam(biases, fused=True): args.rate * BIAS_RATE,
    }
    checkpoint = args.work / "checkpoint.pt"
    first_step = 0
    if checkpoint.exists():
        first_step, *states = torch.load(checkpoint, args.device)
        for owner, state in zip((network, *optimizers), states, strict=True):
            owner.load_state_dict(state)
    pruner = Pruner(network)
    # The recent mean of the weights is what goes out: it lacks the noise of the last steps.
    recent = swa_utils.AveragedModel(
        network, multi_avg_fn=swa_utils.get_ema_multi_avg_fn(1 - 1 / AVERAGED_STEPS)
    )

    source = Batches(
        args.corpus, args.module, args.clips, "bins" in network.layout, [args.seed, first_step]
    )
    batches = iter(data.DataLoader(source, batch_size=None, num_workers=args.workers))
    under_way = [chunk_losses(network, batches, args) for _ in range(BATCHES_UNDER_WAY)]

    start, history = time.monotonic(), []
    for step in range(first_step + 1, args.steps + 1):
        terms = next(random.choice(under_way))
        network.zero_grad()
        terms.sum().backward()
        history.append(terms.detach())
        pruner.mask_gradients()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.3, error_if_nonfinite=True)
        factor = min(step / WARM_UP_STEPS, 1, (args.steps + 1 - step) / (args.decay * args.steps))
        for optimizer, rate in optimizers.items():
            optimizer.param_groups[0]["lr"] = rate * factor
            optimizer.step()
        first, last = args.prune
        if max(first, first_step + WARM_UP_STEPS) < step <= last and step % PRUNING_INTERVAL == 0:
            pruner.prune((step - first) / (last - first))
        pruner.mask_weights(network)
        recent.update_parameters(network)

        if step % CHECKPOINT_STEPS == 0 or step == args.steps:
            partial = checkpoint.with_suffix(".partial")
            torch.save([step, *(owner.state_dict() for owner in (network, *optimizers))], partial)
            partial.replace(checkpoint)
            pruner.mask_weights(recent.module)
            write_model(recent.module, args.work / f"{args.model}.model")
            means = " ".join(f"{term:.4f}" for term in torch.stack(history).mean(0))
            print(f"step {step}, {time.monotonic() - start:.0f} s: {means}", flush=True)
            history.clear()


if __name__ == "__main__":
    main()
