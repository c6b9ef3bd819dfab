"""Restores every picture under a folder, and compares the result with other decoders' eyes.

    python tests/peers/formats.py FOLDER [FLAGS FOR stele restore]

Needs numpy, pillow, pypng, tifffile and imagecodecs.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import imagecodecs
import numpy as np
import png
import tifffile
from PIL import Image

SUFFIXES = {".png", ".jpg", ".webp", ".tif", ".jp2", ".j2c"}
TURNS = {
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a, -1),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: np.rot90,
}


def decode_png(data: bytes) -> tuple[np.ndarray, int]:
    reader = png.Reader(bytes=data)
    reader.preamble()
    reader.sbit = None
    width, height, rows, info = reader.asDirect()
    samples = np.array([list(row) for row in rows]).reshape(height, width, -1)
    return samples, info["bitdepth"]


def decode_tiff(path: Path) -> tuple[np.ndarray, int, int]:
    with tifffile.TiffFile(path) as file:
        page = file.pages[0]
        samples, depth = page.asarray().astype(int), page.bitspersample
        if page.planarconfig == 2:
            samples = np.moveaxis(samples, 0, -1)
        if page.photometric == 0:
            samples = 2**depth - 1 - samples
        if page.photometric == 3:
            samples, depth = page.colormap.T[samples] >> 8, 8
        return samples, depth, page.tags.valueof("Orientation", 1)


def decode(path: Path) -> tuple[np.ndarray, int]:
    """Upright samples as [y][x][band], from 0 to 1, and their depth."""
    data, orientation = path.read_bytes(), 1
    if data.startswith(b"\x89PNG") and len(data) < 100_000:
        samples, depth = decode_png(data)
    elif data[:2] in (b"II", b"MM"):
        samples, depth, orientation = decode_tiff(path)
    elif data[0] == 0 or data.startswith(b"\xff\x4f"):
        depth = (data[data.index(b"\xff\x4f\xff\x51") + 42] & 127) + 1
        # Pillow keeps only 8 bits, and imagecodecs rounds a lossy file its own way.
        samples = np.asarray(Image.open(path)) if depth == 8 else imagecodecs.jpeg2k_decode(data)
    else:
        with Image.open(path) as image:
            samples, depth = np.asarray(image), 8
            orientation = image.getexif().get(274, 1)
    samples = TURNS.get(orientation, lambda a: a)(np.atleast_3d(samples))
    return samples.astype(np.float32) / (2**depth - 1), depth


def check(path: Path, folder: Path, flags: list[str]) -> str:
    """What is wrong, if anything."""
    before, depth = decode(path)
    height, width = before.shape[:2]
    mask = np.zeros((height, width), bool)
    if mask.size > 1:
        top, left = height // 2, width // 2
        mask[top : top + min(height // 4 + 1, 20), left : left + min(width // 4 + 1, 20)] = True
    Image.fromarray(mask).save(folder / "mask.png")
    command = ["build/stele", "restore", path, "--mask", folder / "mask.png", "-o", folder / "out"]
    run = subprocess.run([*command, *flags], capture_output=True, text=True, check=False)
    if run.returncode:
        return run.stderr.strip()
    after, new_depth = decode(folder / "out")
    if after.shape != before.shape:
        return f"shape {before.shape} became {after.shape}"
    if not flags and new_depth != depth and not (depth < 8 and before.shape[2] == 2):
        return f"depth {depth} became {new_depth}"
    change = np.abs(after - before)[~mask].max()
    return f"samples changed by up to {255 * change:.2f} of 255" if change > 0.6 / 65535 else ""


def main() -> int:
    paths = sorted(p for p in Path(sys.argv[1]).rglob("*") if p.suffix in SUFFIXES)
    faults = 0
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            if fault := check(path, Path(folder), sys.argv[2:]):
                print(f"{path}: {fault}", flush=True)
                faults += 1
    print(f"{len(paths) - faults} of {len(paths)} agree")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
