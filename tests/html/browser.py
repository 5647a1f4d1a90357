"""Drives headless Chromium through the DevTools protocol, over a pipe."""

import base64
import contextlib
import json
import os
import select
import shutil
import subprocess
import tempfile
import unittest

TIMEOUT_S = 120
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # which cannot start as root, or in most containers
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-first-run",
]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "Home": 36} | {
    f"Arrow{name}": 37 + i for i, name in enumerate(("Left", "Up", "Right", "Down"))
}
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

# all("button", "Next") gives the visible buttons with that text.
HELPERS = """
const shows = text => each =>
    (text == null || each.textContent.includes(text)) && each.checkVisibility();
const all = (selector, text) => [...document.querySelectorAll(selector)].filter(shows(text));
const one = (selector, text) => [...document.querySelectorAll(selector)].find(shows(text)) ??
    (() => { throw Error(`no ${selector} with ${text}`) })();
"""


class Browser:
    """One tab. `complaints` gathers console messages, exceptions and requests but the page's."""

    def __init__(self):
        program = shutil.which("chromium") or shutil.which("google-chrome")
        if not program:
            raise unittest.SkipTest("chromium is not installed")
        self.profile = tempfile.TemporaryDirectory(prefix="vklap-browser-")
        command = [program, *FLAGS, f"--user-data-dir={self.profile.name}", "about:blank"]
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.environ["PATH"], "HOME": self.profile.name},
        )
        self.received, self.calls, self.session, self.url = b"", 0, {}, None
        self.complaints, self.is_loaded = [], False
        self.begin_tab()

    def begin_tab(self):
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1400, 900)

    @contextlib.contextmanager
    def other_tab(self):
        first = self.session
        self.begin_tab()
        try:
            yield
        finally:
            self.call("Page.close")
            self.session = first
            self.call("Page.bringToFront")

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate(timeout=TIMEOUT_S)
        shutil.rmtree(self.profile.name, ignore_errors=True)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.received:
            is_ready = select.select([self.process.stdout], [], [], TIMEOUT_S)[0]
            chunk = os.read(self.process.stdout.fileno(), 1 << 20) if is_ready else b""
            if not chunk:
                raise AssertionError("the browser does not answer")
            self.received += chunk
        text, _, self.received = self.received.partition(b"\0")
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        self.is_loaded |= method == "Page.loadEventFired"
        if method in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.complaints.append(details)
        elif method == "Network.requestWillBeSent":
            url = details["request"]["url"]
            self.complaints += [] if url in (self.url, "data:,") else [url]
        return message

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.calls:
            pass
        if "error" in reply:
            raise AssertionError(f"{method}: {reply['error']}")
        return reply["result"]

    def run(self, expression, *arguments):
        """The value of the expression, in which `a` holds the arguments."""
        source = f"((...a) => {{ {HELPERS} return ({expression}) }})(...{json.dumps(arguments)})"
        result = self.call(
            "Runtime.evaluate", expression=source, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in result:
            raise AssertionError(f"{result['result'].get('description')}\n{self.complaints}")
        return result["result"].get("value")

    def settle(self):
        self.run(TWO_FRAMES)

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.settle()

    def open(self, path):
        self.url, self.is_loaded = path.resolve().as_uri(), False
        self.call("Page.navigate", url=self.url)
        while not self.is_loaded:
            self.receive()
        self.settle()

    def texts(self, selector):
        return self.run("all(a[0]).map(each => each.innerText)", selector)

    def text(self, selector):
        """Of the first that is visible, on one line."""
        return " ".join(self.run("one(a[0]).innerText", selector).split())

    def table(self, selector):
        """The rows of the first table in it, each a dict by the column's title."""
        titles, *rows = self.run(
            "[...one(a[0] + ' table').rows].map(row => [...row.cells].map(c => c.textContent))",
            selector,
        )
        return [dict(zip(titles, row)) for row in rows]

    def box(self, selector, text=None):
        """Its place in the window, once it has been scrolled into view."""
        return self.run(
            "(one(...a).scrollIntoView({block: 'nearest'}),"
            " one(...a).getBoundingClientRect().toJSON())",
            selector,
            text,
        )

    def mouse(self, kind, x, y, **details):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **details)

    def hover(self, x, y):
        self.mouse("Moved", x, y)
        self.settle()

    def click_at(self, x, y, count=1):
        self.mouse("Moved", x, y)
        for kind in ("Pressed", "Released"):
            self.mouse(kind, x, y, button="left", clickCount=count)
        self.settle()

    def click(self, selector, text=None):
        box = self.box(selector, text)
        self.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def drag(self, x, y, across, down=0):
        self.mouse("Pressed", x, y, button="left", clickCount=1)
        self.mouse("Moved", x + across, y + down, button="left", buttons=1)
        self.mouse("Released", x + across, y + down, button="left", clickCount=1)
        self.settle()

    def wheel(self, x, y, down):
        self.mouse("Wheel", x, y, deltaX=0, deltaY=down)
        self.settle()

    def press(self, *keys):
        for key in keys:
            typed = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
            details = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=typed, **details)
            self.call("Input.dispatchKeyEvent", type="keyUp", **details)
        self.settle()

    def search(self, text):
        """Replaces what is in the search box."""
        self.run("(box => (box.focus(), box.select()))(one('[type=search]'))")
        self.call("Input.insertText", text=text)
        self.settle()

    def choose(self, label, value):
        """Picks from a menu, whose pop-up is beyond the protocol's mouse."""
        self.run(
            "(menu => (menu.value = a[1], menu.dispatchEvent(new Event('change'))))"
            "(one('label', a[0]).querySelector('select'))",
            label,
            str(value),
        )
        self.settle()

    def cpu_seconds(self):
        """Of each of its processes so far, by id."""
        session, self.session = self.session, {}
        processes = self.call("SystemInfo.getProcessInfo")["processInfo"]
        self.session = session
        return {process["id"]: process["cpuTime"] for process in processes}

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
