"""The site in $WEFT_SITE, in a sub-folder of a plain file server, and browsers to open it."""

import json
import os
import shutil
import tempfile
import threading
import urllib.request
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.firefox.service import Service

import browser
from playground import InPlayground

SITE = Path(os.environ["WEFT_SITE"])
FOLDER = "/a%20course/week-1/"
# It forbids nothing, but has the browser tell of each request to another host, a worker's too.
WATCH = "default-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' data: blob:; report-uri /foreign"


class Handler(SimpleHTTPRequestHandler):
    extensions_map = {".wasm": "application/octet-stream"}  # As a host that has not heard of it.

    def translate_path(self, path):
        if not path.startswith(FOLDER) or path.endswith(self.server.missing):
            return ""
        return super().translate_path(path.removeprefix(FOLDER))

    def end_headers(self):
        self.send_header("Content-Security-Policy-Report-Only", WATCH)
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/foreign":
            self.server.foreign.append(json.loads(body)["csp-report"]["blocked-uri"])
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class FileServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=SITE))
        self.foreign = []
        self.missing = ()  # Endings of the names of files that it has lost.
        threading.Thread(target=self.serve_forever).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # A browser may hang up.


def start_chromium(_proxy_port, downloads):
    page = browser.start()
    page.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})
    return page


def start_firefox(proxy_port, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)  # That is, the next line's.
    options.set_preference("browser.download.dir", str(downloads))
    # What it asks of its maker gets no further than the file server.
    options.set_preference("network.proxy.type", 1)
    for scheme in ["http", "ssl"]:
        options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
        options.set_preference(f"network.proxy.{scheme}_port", proxy_port)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    service = Service(shutil.which("geckodriver"), log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)


class OnSite(InPlayground):
    """A subclass sets `start_browser`. Its tests share the browser, but each has a fresh page."""

    @classmethod
    def setUpClass(cls):
        cls.files = cls.enterClassContext(FileServer())
        cls.downloads = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.page = cls.enterClassContext(cls.start_browser(cls.files.server_port, cls.downloads))
        cls.page.set_script_timeout(300)

    def setUp(self):
        super().setUp()
        self.files.missing = ()
        self.visit()
        self.native_port = self.serve()

    def tearDown(self):
        self.page.execute_script("localStorage.clear()")
        self.assertEqual(self.files.foreign, [])

    def visit(self):
        self.page.get(f"http://127.0.0.1:{self.files.server_port}{FOLDER}")

    def script(self, text, *arguments):
        """Runs an async function's body, where `ask(route, body, signal)` gives [status, text]."""
        # A driver may keep its scripts from the page's constants, so the page hands this one over.
        return self.page.execute_script("""
            const handing = document.createElement("script");
            handing.textContent = "window.backEnd = siteBackEnd";
            document.head.append(handing);
            const ask = (route, body, signal = new AbortController().signal) =>
              window.backEnd.ask(route, body, signal)
                .then(async (answer) => [answer.status, await answer.text()]);
            return (async () => {""" + text + "})();", *arguments)

    def ask(self, route, submission):
        return self.script("return ask(...arguments);", route, submission)

    def ask_bytes(self, route, submission):
        return bytes.fromhex(self.script("""
            const answer = await window.backEnd.ask(...arguments, new AbortController().signal);
            const bytes = new Uint8Array(await answer.arrayBuffer());
            return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
            """, route, submission))

    def ask_native(self, route, submission):
        origin = f"http://127.0.0.1:{self.native_port}"
        request = urllib.request.Request(f"{origin}/{route}", submission.encode(),
                                         {"Origin": origin})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return answer.read()
