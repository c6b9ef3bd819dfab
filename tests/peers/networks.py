"""The networks of engine/learned/ in PyTorch, with the same names for their weights."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

LEAK = 0.2


class Layers(nn.Module):
    """Makes each layer when it is first called for, as Stele does."""

    def __init__(self) -> None:
        super().__init__()
        self.made: dict[str, nn.Module] = {}

    def layer(self, name: str, make: Callable[[], nn.Module]) -> nn.Module:
        if name not in self.made:
            self.made[name] = make()
            self.add_module(str(len(self.made)), self.made[name])
        return self.made[name]

    def conv(self, name: str, x: Tensor, outputs: int, kernel: int = 3, **more: object) -> Tensor:
        margin = more.get("dilation", 1) * (kernel - 1) // 2
        return self.layer(
            name, lambda: nn.Conv2d(x.shape[1], outputs, kernel, padding=margin, **more)
        )(x)

    def norm(self, name: str, x: Tensor) -> Tensor:
        return self.layer(name, lambda: nn.BatchNorm2d(x.shape[1]))(x)

    def arrays(self) -> dict[str, Tensor]:
        return {
            f"{name}.{key.removesuffix('_orig')}": value
            for name, layer in self.made.items()
            for key, value in layer.state_dict(keep_vars=True).items()
            if value.is_floating_point()
        }


def dip(n: Layers, code: Tensor, width: int, depth: int) -> Tensor:
    def layer(name: str, x: Tensor, outputs: int, kernel: int, stride: int = 1) -> Tensor:
        padding = "reflect" if kernel > 1 else "zeros"
        x = n.conv(
            f"{name}.conv", x, outputs, kernel, stride=stride, padding_mode=padding, bias=False
        )
        return F.leaky_relu_(n.norm(f"{name}.norm", x), LEAK)

    def hourglass(x: Tensor, scale: int) -> Tensor:
        at = f"scales.{scale}"
        y = layer(f"{at}.deep", layer(f"{at}.down", x, width, 3, 2), width, 3)
        if scale + 1 < depth:
            y = hourglass(y, scale + 1)
        y = F.interpolate(y, x.shape[2:], mode="bilinear")
        y = n.norm(f"{at}.join", torch.cat([layer(f"{at}.skip", x, 4, 1), y], 1))
        return layer(f"{at}.mix", layer(f"{at}.up", y, width, 3), width, 1)

    return n.conv("last", hourglass(code, 0), 3, 1).sigmoid()


def dncnn(n: Layers, x: Tensor, width: int, depth: int) -> Tensor:
    y = n.conv("head", x, width).relu_()
    for i in range(depth - 2):
        y = n.norm(f"body.{i}.norm", n.conv(f"body.{i}.conv", y, width, bias=False)).relu_()
    return x - n.conv("tail", y, 3)


def drunet(n: Layers, x: Tensor, width: int, depth: int) -> Tensor:
    def blocks(x: Tensor, stage: str, first: int) -> Tensor:
        for i in range(first, first + depth):
            y = n.conv(f"{stage}.{i}.res.0", x, x.shape[1], bias=False).relu_()
            x = x + n.conv(f"{stage}.{i}.res.2", y, x.shape[1], bias=False)
        return x

    def enlarge(name: str, x: Tensor) -> Tensor:
        wide = x.shape[1]
        return n.layer(name, lambda: nn.ConvTranspose2d(wide, wide // 2, 2, 2, bias=False))(x)

    skips = [n.conv("m_head", x, width, bias=False)]
    for scale in (1, 2, 3):
        x = blocks(skips[-1], f"m_down{scale}", 0)
        skips.append(n.conv(f"m_down{scale}.{depth}", x, width << scale, 2, stride=2, bias=False))
    x = blocks(skips[-1], "m_body", 0)
    for scale in (3, 2, 1):
        x = blocks(enlarge(f"m_up{scale}.0", x + skips[scale]), f"m_up{scale}", 1)
    return n.conv("m_tail", x + skips[0], 3, bias=False)


def esrgan(n: Layers, x: Tensor, width: int, depth: int) -> Tensor:
    def dense(x: Tensor, name: str) -> Tensor:
        grown = [x]
        for i in range(1, 5):
            y = n.conv(f"{name}.conv{i}", torch.cat(grown, 1) if i > 1 else x, width // 2)
            grown.append(F.leaky_relu_(y, LEAK))
        return x.add(n.conv(f"{name}.conv5", torch.cat(grown, 1), width), alpha=0.2)

    first = x = n.conv("conv_first", x, width)
    for group in range(depth):
        y = x
        for block in (1, 2, 3):
            y = dense(y, f"RRDB_trunk.{group}.RDB{block}")
        x = x.add(y, alpha=0.2)
    x = first + n.conv("trunk_conv", x, width)
    for name in ("upconv1", "upconv2", "HRconv"):
        x = F.leaky_relu_(n.conv(name, x, width), LEAK)
    return n.conv("conv_last", x, 3)


def attention(x: Tensor, hole: Tensor) -> Tensor:
    """Contextual attention, an image at a time, with the score matrix fused along both axes."""
    channels, height, width = x.shape[1], x.shape[2] // 2, x.shape[3] // 2
    area = height * width
    eye = torch.eye(3, dtype=x.dtype, device=x.device)[None, None]

    def patches(image: Tensor, kernel: int, stride: int) -> Tensor:
        columns = F.unfold(image, kernel, padding=1, stride=stride)[0]
        return columns.T.reshape(area, channels, kernel, kernel)

    def fuse(scores: Tensor) -> Tensor:
        fused = F.conv2d(scores.reshape(1, 1, area, area), eye, padding=1)
        return fused.reshape(scores.shape).permute(1, 0, 3, 2)

    usable = 1 - F.max_pool2d(F.pad(F.interpolate(hole, (height, width)), (1, 1, 1, 1)), 3, 1)
    pasted = []
    for image, clear in zip(x.split(1), usable.reshape(-1, 1, area, 1, 1)):
        small = image[:, :, ::2, ::2]
        keys = F.normalize(patches(small, 3, 1), dim=(1, 2, 3), eps=1e-4)
        scores = F.conv2d(small, keys, padding=1).reshape(height, width, height, width)
        scores = fuse(fuse(scores)).reshape(1, area, height, width)
        choices = (10 * clear * scores).softmax(1) * clear
        pasted.append(F.conv_transpose2d(choices, patches(image, 4, 2), stride=2, padding=1) / 4)
    return torch.cat(pasted)


def deepfill(n: Layers, picture: Tensor, hole: Tensor, w: int, depth: int) -> list[Tensor]:
    """The coarse, refined and filled pictures."""
    counts: dict[str, int] = {}

    def conv(chain: str, x: Tensor, outputs: int, **more: int) -> Tensor:
        counts[chain] = counts.get(chain, -1) + 1
        return n.conv(f"{chain}.{counts[chain]}", x, outputs, **more)

    def gated(chain: str, x: Tensor, *widths: int, leak: float = LEAK, **more: int) -> Tensor:
        for outputs in widths:
            values, gates = conv(chain, x, outputs, **more).chunk(2, 1)
            x = F.leaky_relu(values, leak) * gates.sigmoid()
        return x

    def encode(chain: str, x: Tensor, first: int, second: int, leak: float = LEAK) -> Tensor:
        x = gated(chain, gated(chain, x, w, kernel=5), first * w, stride=2)
        x = gated(chain, gated(chain, x, 2 * w), second * w, stride=2)
        return gated(chain, gated(chain, x, 4 * w), 4 * w, leak=leak)

    def dilate(chain: str, x: Tensor) -> Tensor:
        for i in range(depth):
            x = gated(chain, x, 4 * w, dilation=2 << i % 4)
        return x

    def decode(chain: str, x: Tensor) -> Tensor:
        x = gated(chain, x, 4 * w, 4 * w)
        x = gated(chain, F.interpolate(x, scale_factor=2), 2 * w, 2 * w)
        x = gated(chain, F.interpolate(x, scale_factor=2), w, w // 2)
        return conv(chain, x, 3).tanh()

    seen = (2 * picture - 1) * (1 - hole)
    x = torch.cat([seen, 0.1 * torch.ones_like(hole), 0.1 * hole], 1)
    coarse = decode("coarse", dilate("coarse", encode("coarse", x, 2, 4)))
    draft = seen + coarse * hole
    dilated = dilate("dilated", encode("dilated", draft, 1, 2))
    attended = attention(encode("attending", draft, 1, 4, 0), hole)
    attended = gated("attending", attended, 4 * w, 4 * w)
    refined = decode("fine", torch.cat([dilated, attended], 1)) / 2 + 0.5
    return [coarse / 2 + 0.5, refined, picture * (1 - hole) + refined * hole]


def critic(n: Layers, picture: Tensor, hole: Tensor, width: int, depth: int) -> Tensor:
    def layer(i: int, x: Tensor) -> Tensor:
        def make() -> nn.Module:
            return nn.utils.spectral_norm(nn.Conv2d(x.shape[1], width << min(i, 2), 5, 2, 2))

        return F.leaky_relu_(n.layer(f"critic.{i}", make)(x), LEAK)

    x = torch.cat([2 * picture - 1, hole], 1)
    for i in range(depth):
        x = layer(i, x)
    return x


def vgg16(n: Layers, rgb: Tensor, blocks: int) -> list[Tensor]:
    mean, deviation = rgb.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])
    x, features = (rgb - mean[:, None, None]) / deviation[:, None, None], []
    for block, layers in enumerate([(0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28)]):
        if block == blocks:
            break
        x = F.max_pool2d(x, 2) if block else x
        for layer in layers:
            x = n.conv(f"features.{layer}", x, 64 << min(block, 3)).relu_()
        features.append(x)
    return features
