"""Has the standardwebhooks package verify a delivery, from a daemon of its own on loopback.

pip install standardwebhooks
make all sample && python tests/peers/webhooks.py [BUILD_FOLDER]
"""

import base64
import json
import subprocess
import sys
import tempfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from os import environ
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from standardwebhooks import Webhook, WebhookVerificationError

build = Path(sys.argv[1] if sys.argv[1:] else "build")
deliveries: list[tuple[bytes, dict[str, str]]] = []


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        deliveries.append((body, dict(self.headers)))
        self.send_response(204)
        self.end_headers()


def ask(url: str, body: dict | None = None) -> dict:
    data = json.dumps(body).encode() if body else None
    request = Request(url, data, {"Content-Type": "application/json"})
    return json.load(build_opener(ProxyHandler({})).open(request))


def verify_a_job(url: str) -> None:
    receiver = HTTPServer(("127.0.0.1", 0), Receiver)
    receiver.timeout = 120
    order = {"method": "surface", "webhook": f"http://127.0.0.1:{receiver.server_port}/"}
    for name in ("image", "mask"):
        order[name] = base64.b64encode((build / f"sample/{name}.png").read_bytes()).decode()
    job = ask(f"{url}/v1/jobs", order)
    receiver.handle_request()

    [(body, headers)] = deliveries
    verifier = Webhook(ask(f"{url}/v1/webhooks/secret")["secret"])
    event = verifier.verify(body, headers)
    assert (event["type"], event["data"]["id"]) == ("job.successful", job["id"]), event
    try:
        verifier.verify(body.replace(b"successful", b"failed"), headers)
    except WebhookVerificationError:
        print("standardwebhooks took the delivery, and refused an altered one.")
    else:
        sys.exit("An altered delivery passed.")


with tempfile.TemporaryDirectory() as data:
    flags = ["--data", data, "--listen", "127.0.0.1:0", "--allow-hosts", "127.0.0.1"]
    own_queue = {**environ, "STELE_DATABASE": "", "STELE_STORE": ""}
    command = [build / "stele", "serve", *flags]
    with subprocess.Popen(command, env=own_queue, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            verify_a_job(daemon.stdout.readline().split()[-1])
        finally:
            daemon.terminate()
