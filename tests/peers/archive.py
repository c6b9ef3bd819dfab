"""archive.py JOB_URL: checks a restoration's bag with bagit, and its manifest with iiif-prezi3."""

import io
import json
import sys
import tempfile
import zipfile
from pathlib import Path
from urllib.request import urlopen

import bagit
from iiif_prezi3 import Manifest


def check_bag(job):
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(urlopen(f"{job}/bag").read())).extractall(folder)
        (root,) = Path(folder).iterdir()
        bagit.Bag(str(root)).validate()


def check_manifest(job):
    document = json.load(urlopen(f"{job}/iiif/manifest.json"))
    canvas = Manifest(**document).items[0]
    for image in document["items"][0]["items"][0]["items"][0]["body"]["items"]:
        info = json.load(urlopen(image["service"][0]["id"] + "/info.json"))
        assert (info["width"], info["height"]) == (canvas.width, canvas.height)
        assert urlopen(image["id"]).headers["Content-Type"] == image["format"]


if __name__ == "__main__":
    check_bag(sys.argv[1])
    check_manifest(sys.argv[1])
    print("valid")
