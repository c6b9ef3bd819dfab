"""Stele's picture metrics against scikit-image's and the `lpips` package's.

    metrics.py seed  ALEXNET.pth              writes seeded AlexNet weights, as torchvision saves them
    metrics.py check STELE A B [MASK] [FLAG]  fails if a figure differs by more than 1e-3
    metrics.py time  A B                      prints each peer's seconds, without start-up or loading

The networks' weights are those in STELE_MODELS. Needs lpips, safetensors and scikit-image.
"""

import json
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path

import lpips
import numpy as np
import torch
import torchvision
from PIL import Image
from safetensors.torch import load_file
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

NETWORKS = {"vgg": "vgg16", "alex": "alexnet"}


def read(path):
    return np.asarray(Image.open(path).convert("RGB")) / 255


def ssim(a, b):
    return structural_similarity(
        a, b, data_range=1, channel_axis=2, gaussian_weights=True, use_sample_covariance=False, full=True
    )


def installed_networks():
    for net, name in NETWORKS.items():
        path = Path(os.environ["STELE_MODELS"]) / f"{name}.safetensors"
        if not path.exists():
            continue
        with warnings.catch_warnings(action="ignore"):
            model = lpips.LPIPS(net=net, pnet_rand=True, verbose=False)
        weights = load_file(path)
        model.net.load_state_dict(
            {key: weights["features." + key.split(".", 1)[1]] for key in model.net.state_dict()}
        )
        yield net, model


@torch.inference_mode()
def perceive(model, a, b, spatial=False):
    model.spatial = spatial
    pair = [torch.from_numpy(each).float().permute(2, 0, 1)[None] for each in (a, b)]
    return model(*pair, normalize=True)[0, 0].numpy()


def check(stele, first, second, *rest):
    a, b = read(first), read(second)
    mean, everywhere = ssim(a, b)
    wanted = {"psnr": peak_signal_noise_ratio(a, b, data_range=1), "ssim": mean}
    mask = None
    if rest and not rest[0].startswith("-"):
        mask = read(rest[0])[..., 0] > 0.5
        rest = ("--mask", *rest)
        wanted["psnr_masked"] = peak_signal_noise_ratio(a[mask], b[mask], data_range=1)
        wanted["ssim_masked"] = everywhere[mask].mean()
    for net, model in installed_networks():
        wanted[f"lpips_{net}"] = perceive(model, a, b).item()
        if mask is not None:
            wanted[f"lpips_{net}_masked"] = perceive(model, a, b, spatial=True)[mask].mean()

    got = json.loads(subprocess.check_output([stele, "evaluate", first, "--reference", second, *rest]))
    for name, value in wanted.items():
        print(f"{name:18} {got[name]:10.6f} {value:10.6f} {got[name] - value:+.1e}")
    return any(abs(got[name] - value) > 1e-3 for name, value in wanted.items())


def fastest(work, *arguments):
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        work(*arguments)
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def measure(first, second):
    a, b = read(first), read(second)
    print(f"ssim {fastest(ssim, a, b):.4f}")
    for net, model in installed_networks():
        print(f"lpips_{net} {fastest(perceive, model, a, b):.4f}")


def seed(path):
    torch.manual_seed(0)
    features = torchvision.models.alexnet().features
    for layer in features:
        if isinstance(layer, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(layer.weight)
    torch.save(features.state_dict(prefix="features."), path)


if __name__ == "__main__":
    sys.exit({"seed": seed, "check": check, "time": measure}[sys.argv[1]](*sys.argv[2:]))
