"""Sets Stele's networks beside PyTorch's. Needs torch, safetensors and `make build/bench-training`.

training.py check   outputs and gradients in fp32, at the published sizes, within 1e-3
training.py time    a training step, against the best of PyTorch's layouts and precisions
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from dataclasses import astuple, dataclass
from pathlib import Path

import networks
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional as F

TOLERANCE = 1e-3


@dataclass
class Case:
    network: str
    width: int
    depth: int
    images: int
    side: int


CHECKED = [
    Case("dip", 128, 5, 1, 96),
    Case("dncnn", 64, 17, 2, 20),
    Case("drunet", 64, 4, 1, 24),
    Case("esrgan", 64, 23, 1, 12),
    Case("deepfill", 48, 4, 2, 48),
    Case("critic", 64, 6, 2, 70),
    Case("vgg", 64, 5, 1, 35),
]
TIMED = {
    "small": [
        Case("dip", 32, 4, 1, 128),
        Case("dncnn", 32, 8, 16, 40),
        Case("drunet", 16, 2, 8, 64),
        Case("esrgan", 32, 2, 4, 32),
        Case("deepfill", 16, 4, 4, 64),
        Case("critic", 16, 4, 8, 64),
        Case("vgg", 64, 3, 2, 64),
    ],
    "published": [
        Case("dip", 128, 5, 1, 256),
        Case("dncnn", 64, 17, 16, 40),
        Case("drunet", 64, 4, 1, 128),
        Case("esrgan", 64, 23, 2, 32),
        Case("deepfill", 48, 4, 1, 256),
        Case("critic", 64, 6, 2, 256),
    ],
}


def pictures_for(case: Case) -> dict[str, Tensor]:
    def noise(channels: int) -> Tensor:
        return torch.rand(case.images, channels, case.side, case.side)

    hole = torch.zeros_like(noise(1))
    for i in range(case.images):
        hole[i, :, 8 * i : 8 * i + case.side // 3, : case.side // 4] = 1
    return {"input": noise(32 if case.network == "dip" else 3), "target": noise(3), "hole": hole}


def evaluate(case: Case, n: networks.Layers, pictures: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The output and the loss, as tests/bench/training.c builds them."""
    x, target, hole = pictures["input"], pictures["target"], pictures["hole"]
    if case.network == "vgg":
        pairs = zip(networks.vgg16(n, x, case.depth), networks.vgg16(n, target, case.depth))
        return x, sum(F.l1_loss(a, b) for a, b in pairs) / case.depth
    if case.network == "critic":
        y = networks.critic(n, x, hole, case.width, case.depth)
        return y, (1 - y).relu().mean()
    if case.network == "deepfill":
        coarse, refined, filled = networks.deepfill(n, x, hole, case.width, case.depth)
        return filled, F.mse_loss(coarse, target) + F.mse_loss(refined, target)
    y = getattr(networks, case.network)(n, x, case.width, case.depth)
    return y, F.mse_loss(y, target)


def prepare(case: Case) -> tuple[networks.Layers, dict[str, Tensor]]:
    torch.manual_seed(0)
    n, pictures = networks.Layers(), pictures_for(case)
    gain = {"deepfill": 4, "vgg": 2.45}.get(case.network, 1)
    with torch.no_grad():
        evaluate(case, n, {name: value[:1] for name, value in pictures.items()})
        for weights in n.parameters():
            if weights.dim() == 4:
                weights *= gain
            else:
                weights += 0.05 * torch.randn_like(weights)
    return n.requires_grad_(case.network != "vgg"), pictures


def stele(options: argparse.Namespace, precision: str, case: Case, last: object) -> list[float]:
    command = [options.program, options.device, precision, *astuple(case), last]
    return [float(word) for word in subprocess.check_output(list(map(str, command))).split()]


def distance(got: Tensor, want: Tensor) -> float:
    return float((got - want).norm() / want.norm())


def avoid_kinks(case: Case, n: networks.Layers, pictures: dict[str, Tensor]) -> None:
    """Moves each batch norm's bias a little, so that zero lies in a wide gap between its outputs.

    A ReLU's slope jumps at zero. Of a million outputs, rounding puts a few on the other side, which
    moves the gradient by up to 1e-2: between PyTorch's own fp32 and fp64 as well.
    """

    def move(norm: torch.nn.Module, _: object, output: Tensor) -> Tensor:
        values = output.transpose(0, 1).flatten(1).sort().values
        middles = (values[:, 1:] + values[:, :-1]) / 2
        gaps = values.diff() * (middles.abs() < 0.05)
        shift = middles.gather(1, gaps.argmax(1, keepdim=True))[:, 0] * (gaps.amax(1) > 0)
        norm.bias -= shift
        return output - shift[:, None, None]

    norms = [layer for layer in n.modules() if isinstance(layer, torch.nn.BatchNorm2d)]
    hooks = [norm.register_forward_hook(move) for norm in norms]
    with torch.no_grad():
        evaluate(case, n, pictures)
    for hook in hooks:
        hook.remove()


def check(options: argparse.Namespace, case: Case) -> bool:
    n, pictures = prepare(case)
    avoid_kinks(case, n, pictures)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "case")
        save_file({name: value.detach() for name, value in (n.arrays() | pictures).items()}, path)
        [our_loss] = stele(options, "fp32", case, path)
        ours = load_file(f"{path}.gradients")
        values = torch.frombuffer(bytearray(Path(f"{path}.output").read_bytes()), dtype=torch.float)
    pictures["input"].requires_grad_(case.network == "vgg")
    output, loss = evaluate(case, n, pictures)
    loss.backward()
    theirs = {k: v.grad for k, v in (n.arrays() | pictures).items() if v.grad is not None}
    assert theirs.keys() == ours.keys()
    together = [torch.cat([each[name].flatten() for name in ours]) for each in (ours, theirs)]
    # A batch norm cancels some parameters, whose gradients are then rounding alone.
    floor = 1e-4 * together[1].norm()
    errors = {
        "loss": abs(our_loss / loss.item() - 1),
        "output": distance(values, output.detach().permute(0, 2, 3, 1).flatten()),
        "gradient": distance(*together),
        "worst array": max(
            float((ours[name] - want).norm() / want.norm().clamp(min=floor))
            for name, want in theirs.items()
        ),
    }
    print(f"{case.network:9}", ", ".join(f"{name} {error:.1e}" for name, error in errors.items()))
    return all(error < TOLERANCE for error in errors.values())


def time_torch(options: argparse.Namespace, case: Case, bf16: bool, last: bool) -> float:
    layout = torch.channels_last if last else torch.contiguous_format
    n, pictures = prepare(case)
    n.to(options.device, memory_format=layout)
    pictures = {k: v.to(options.device, memory_format=layout) for k, v in pictures.items()}
    trained = [pictures["input"].requires_grad_()] if case.network == "vgg" else n.parameters()
    adam = torch.optim.Adam(trained, 1e-4, fused=True)
    clock, times = time.process_time if options.cpu_time else time.perf_counter, []
    for _ in range(options.steps + 2):
        began = clock()
        adam.zero_grad()
        with torch.autocast(options.device, torch.bfloat16, enabled=bf16):
            loss = evaluate(case, n, pictures)[1]
        loss.backward()
        adam.step()
        loss.item()
        times.append(1000 * (clock() - began))
    return min(times)


def race(options: argparse.Namespace, case: Case) -> bool:
    ours = [stele(options, p, case, options.steps)[options.cpu_time] for p in ("auto", "fp32")]
    theirs = [
        time_torch(options, case, bf16, last)
        for bf16, last in itertools.product((True, False), repeat=2)
    ]
    print(
        f"{case.network:9}{case.width:4} x {case.depth:<3}{case.images:3} x {case.side:3}²  "
        f"Stele {ours[0]:7.1f} ms, fp32 {ours[1]:7.1f}  "
        f"PyTorch bf16 {min(theirs[:2]):7.1f}, fp32 {min(theirs[2:]):7.1f}  "
        f"ratio {min(theirs) / ours[0]:.2f}",
        flush=True,
    )
    return ours[0] < min(theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["check", "time"])
    parser.add_argument("networks", nargs="*", help="all, if none is named")
    parser.add_argument("--program", default="build/bench-training")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--size", choices=TIMED, default="small")
    parser.add_argument("--steps", type=int, default=5)
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    options = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    run, cases = (check, CHECKED) if options.task == "check" else (race, TIMED[options.size])
    chosen = [case for case in cases if case.network in options.networks or not options.networks]
    return sum(not run(options, case) for case in chosen)


if __name__ == "__main__":
    sys.exit(main())
