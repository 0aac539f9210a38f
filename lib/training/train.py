"""Trains a model on a corpus. Run it again to resume."""

import argparse
import ctypes
import random
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import Tensor, multiprocessing, nn
from torch.optim import swa_utils
from torch.utils import data

from analysis import Analyzer
from batches import FRAMINGS, Batch, Batches
from layouts import LAYOUTS
from losses import Loss
from model_file import read_model, write_model
from network import Network, State
from pruning import Pruner
from soap import Soap
from synthesis import Synthesis

BATCHES_UNDER_WAY = 4  # so that steps in a row see different clips
CONTINUED_SHARE = 0.25  # of clips start from the state that the last one left, as in a long call
WARM_UP_STEPS = 100
PRUNING_INTERVAL = 50
AVERAGED_STEPS = 300
CHECKPOINT_STEPS = 500
CHECKPOINT = "checkpoint.pt"
GRADIENT_LIMIT = 0.4


def chunk_losses(
    network: Network, batches: Iterator[Batch], args: argparse.Namespace
) -> Iterator[Tensor]:
    """The loss's terms on one chunk after another, without end."""
    analyzers = {framing: Analyzer(args.module, *framing) for framing in FRAMINGS}
    syntheses = {framing: Synthesis(each).to(args.device) for framing, each in analyzers.items()}
    losses = {rate: Loss(rate).to(args.device) for rate, _ in FRAMINGS}
    state: State = {}
    for batch in batches:
        keep = torch.rand(args.clips, 1, device=args.device) < CONTINUED_SHARE
        state = {name: (hidden * keep, cell * keep) for name, (hidden, cell) in state.items()}
        analyzer, synthesis = analyzers[batch.framing], syntheses[batch.framing]
        for frames, targets in batch.chunks(args.device):
            with torch.autocast(args.device, torch.bfloat16):
                outputs, state = network(frames.inputs, state, analyzer.hops_per_step)
            gains = synthesis.gains(frames.inputs, outputs, frames.features)
            yield losses[analyzer.rate](synthesis(gains, frames.spectra), outputs[0], targets)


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
    add("--rate", type=float, default=0.002, help="the highest learning rate")
    add("--weight-decay", type=float, default=0.003, help="more keeps them from fitting")
    add("--decay", type=float, default=0.7, help="share of the steps over which the rate falls")
    add("--prune", type=int, nargs=2, default=[0, 0], help="first and last step of pruning")
    add("--clips", type=int, default=32, help="in a batch")
    add("--cores", type=int, default=1, help="processes that train the same weights")
    add("--workers", type=int, default=0, help="extra processes that make batches")
    add("--device", default="cpu", help="or cuda")
    add("--seed", type=int, default=1)
    add("--module", type=Path, default=Path("build/lib/training/libquell-training.so"))
    args = parser.parse_args()
    if args.cores > 1 and (args.device != "cpu" or any(args.prune)):
        parser.error("--cores is for the CPU, and not for --prune")
    return args


def save(run: nn.ModuleDict, network: Network, args: argparse.Namespace) -> None:
    partial = args.work / "partial"
    torch.save(run.state_dict(), partial)
    partial.replace(args.work / CHECKPOINT)
    write_model(network, partial)
    partial.replace(args.work / f"{args.model}.model")


def train(run: nn.ModuleDict, core: int, args: argparse.Namespace) -> None:
    """Cores share the weights and the step count, with no lock (Hogwild, Niu et al. 2011)."""
    network, first_step = run.network, int(run.step)
    seed = [args.seed, first_step, core]
    random.seed(str(seed))
    torch.manual_seed(random.getrandbits(32))
    pruner = Pruner(network)
    # The recent mean of the weights is what goes out: it lacks the noise of the last steps.
    recent = swa_utils.AveragedModel(
        network, multi_avg_fn=swa_utils.get_ema_multi_avg_fn(1 - 1 / AVERAGED_STEPS)
    )
    source = Batches(args.corpus, args.module, args.clips, "bins" in network.layout, seed)
    batches = iter(data.DataLoader(source, batch_size=None, num_workers=args.workers))
    under_way = [chunk_losses(network, batches, args) for _ in range(BATCHES_UNDER_WAY)]

    start, finished = time.monotonic(), first_step >= args.steps
    history: deque[Tensor] = deque(maxlen=CHECKPOINT_STEPS)
    while not finished:
        step = int(run.step.add_(1))
        terms = next(random.choice(under_way))
        network.zero_grad()
        terms.sum().backward()
        first, last = args.prune
        if step <= last:
            pruner.weigh_gradients()
        pruner.mask_gradients()
        nn.utils.clip_grad_norm_(network.parameters(), GRADIENT_LIMIT, error_if_nonfinite=True)
        factor = min(step / WARM_UP_STEPS, 1, (args.steps + 1 - step) / (args.decay * args.steps))
        for optimizer in run.optimizers:
            optimizer.step(args.rate * factor)
        if max(first, first_step + WARM_UP_STEPS) < step <= last and step % PRUNING_INTERVAL == 0:
            pruner.prune((step - first) / (last - first))
        pruner.mask_weights(network)
        if core == 0:
            recent.update_parameters(network)

        history.append(terms.detach())
        finished = bool(run.step >= args.steps)
        if core == 0 and (finished or len(history) == CHECKPOINT_STEPS):
            pruner.mask_weights(recent.module)
            save(run, recent.module, args)
            means = " ".join(f"{term:.4f}" for term in torch.stack(tuple(history)).mean(0))
            print(f"step {step}, {time.monotonic() - start:.0f} s: {means}", flush=True)
            history.clear()


def main() -> None:
    args = parse_arguments()
    keep_freed_memory()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.compiler.config.recompile_limit = 4 * len(FRAMINGS)
    torch.manual_seed(args.seed)
    args.work.mkdir(parents=True, exist_ok=True)

    network = Network(LAYOUTS[args.model])
    if args.start:
        network.load_state_dict(read_model(args.start).state_dict(), strict=False)
    optimizers = nn.ModuleList(Soap(layer, args.weight_decay) for layer in network.layers.values())
    run = nn.ModuleDict({"network": network, "optimizers": optimizers})
    run.step = nn.Buffer(torch.tensor(0))
    if (args.work / CHECKPOINT).exists():
        run.load_state_dict(torch.load(args.work / CHECKPOINT, "cpu"))
    run.to(args.device)
    network.share_memory()
    run.step.share_memory_()

    fork = multiprocessing.get_context("fork")
    others = [fork.Process(target=train, args=(run, core, args)) for core in range(1, args.cores)]
    for process in others:
        process.start()
    try:
        train(run, 0, args)
    finally:
        for process in others:
            process.terminate()


if __name__ == "__main__":
    main()
