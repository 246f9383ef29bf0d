"""The routes that release 0.2 added to `weft serve`. It runs in the folder of the programs."""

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


command = [os.environ["WEFT"], "serve", "loop.toml", "--port", "0"]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
    try:
        address = re.search(r"127\.0\.0\.1:\d+", server.stderr.readline())[0]
        program = "\0".join(["a.toml", 'format = 1\nlayout = "a.paint"', "",
                             "a.paint", "code(tile() 'a)", "a.w", "xp x = 1;", "b.w", "", ""])
        assert json.loads(ask("POST", "/files", program))["sources"] == ["a.paint", "a.w"]
        parts = json.loads(ask("POST", "/download", program).partition("\0")[0])
        assert "a.paint" in parts["experiment"] and parts["data"] == parts["folders"] == []
    finally:
        server.terminate()
