"""The options and routes of `weft serve` in release 0.1. It runs in the folder of the programs."""

import json
import os
import re
import subprocess
from http.client import HTTPConnection


def ask(method, route, body=None):
    connection = HTTPConnection(address, timeout=100)
    connection.request(method, route, body, {"Origin": f"http://{address}"})
    response = connection.getresponse()
    assert response.status == 200, route
    return response.read().decode()


command = [os.environ["WEFT"], "serve", "routes.toml", "--port", "0", "--max-seconds", "90"]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
    try:
        address = re.search(r"127\.0\.0\.1:\d+", server.stderr.readline())[0]
        assert "routes.toml" in ask("GET", "/")
        assert "layout" in ask("GET", "/bundled/examples/poisson/w2h2.toml")
        fields = ["a.toml", 'format = 1\nlayout = "a.paint"', "N=2",
                  "a.paint", "code(rect(0 0 N 1) 'a)", "a.w", "xp x = 1;"]
        report = json.loads(ask("POST", "/run", "\0".join([*fields, ""])))["report"]
        assert (report["status"], report["pes"]) == ("finished", 2)
    finally:
        server.terminate()
