"""Runs jobs through a client generated from openapi.yaml. contract.sh calls this.

python tests/peers/client.py URL KEY SAMPLE_FOLDER
"""

import hashlib
import sys
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families
from stele_client import AuthenticatedClient, models
from stele_client.api.default import create_job, create_upload, get_result, list_jobs
from stele_client.types import File

url, key, sample = sys.argv[1:]
client = AuthenticatedClient(base_url=url, token=key, raise_on_unexpected_status=True)


def file(name: str) -> File:
    return File(payload=(Path(sample) / name).open("rb"), file_name=name)


def upload(name: str) -> models.UploadedFile:
    sent = create_upload.sync(client=client, body=file(name), name=name)
    return models.UploadedFile(upload=sent.id)


bodies = [
    models.CreateJobJsonBody(image=upload("image.png"), mask=upload("mask.png"), iterations=1),
    models.CreateJobFilesBody(image=file("image.png"), mask=file("mask.png"), iterations=1),
]
for body in bodies:
    job = create_job.sync(client=client, body=body, prefer="wait=600")
    assert getattr(job, "status", None) == models.Status.SUCCESSFUL, job
    picture = get_result.sync(job.id, client=client).payload.read()
    assert hashlib.sha256(picture).hexdigest() == job.outputs[0].hash_

assert len(list_jobs.sync(client=client, status=[models.Status.SUCCESSFUL]).jobs) == len(bodies)
families = text_string_to_metric_families(client.get_httpx_client().get("/metrics").text)
assert "stele_http_request_duration_seconds" in [family.name for family in families]
print("The generated client ran its jobs.")
