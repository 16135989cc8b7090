"""Chromium, Firefox and WebKit behind the same few actions, each sent as real input.

Playwright drives only its own builds of Firefox, so an installed one gets plain WebDriver BiDi.
WebKit, which is the nearest thing to an iPhone's browser, gets classic WebDriver.
"""

import json
import re
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import count
from threading import Thread

import psutil

DESKTOP, LAPTOP = {"width": 920, "height": 540}, {"width": 1366, "height": 625}
PHONE, SIDEWAYS = {"width": 360, "height": 640}, {"width": 640, "height": 360}
_KEYS = {
    **{"Space": " ", "Tab": "\ue004", "Shift": "\ue008", "End": "\ue010", "Home": "\ue011"},
    **{"ArrowLeft": "\ue012", "ArrowRight": "\ue014", "ArrowDown": "\ue015", "Escape": "\ue00c"},
}
_SETTINGS = {
    "ui.prefersReducedMotion": 1,
    # The rest spare Firefox the processes and the chores that it would start with.
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.startup.page": 0,
}


class Visitor:
    """A stroke is the pixels that one finger, or the mouse, passes while it is down."""

    def text(self, selector):
        """As it is shown: hidden parts are left out."""
        return self.evaluate(f"document.querySelector({selector!r}).innerText")

    def middle(self, selector):
        return self.evaluate(f"""((one) => {{
            one.scrollIntoView({{block: "nearest"}});
            const {{x, y, width, height}} = one.getBoundingClientRect();
            return [x + width / 2, y + height / 2];
        }})(document.querySelector({selector!r}))""")

    def pixel_of(self, point):
        corner = "['x', 'y'].map((at) => scene.canvas.getBoundingClientRect()[at])"
        return self.evaluate(f"plus({corner}, scene.pixel({list(point)}))")

    def on_screen(self, selector):
        return self.evaluate(f"""(({{top, left, bottom, right, width}}) =>
            width > 0 && Math.min(top, left, innerHeight - bottom, innerWidth - right) > -1
        )(document.querySelector({selector!r}).getBoundingClientRect())""")

    def click(self, selector):
        self.drag([self.middle(selector)])

    def tap(self, pixel):
        self.evaluate("window.tapped = new Promise((go) => addEventListener('click', go)), null")
        self.touch([pixel])
        self.evaluate("tapped.then(() => null)")


class Chromium(Visitor):
    def __init__(self, open_html):
        self._open_html = open_html

    def open(self, html, screen=DESKTOP):
        self._tab = self._open_html(html, screen)
        return self

    def evaluate(self, script):
        return self._tab.evaluate(script)

    def press(self, keys):
        self._tab.keyboard.press(keys)

    def drag(self, stroke, shift=False):
        mouse, keyboard = self._tab.mouse, self._tab.keyboard
        mouse.move(*stroke[0])
        if shift:
            keyboard.down("Shift")
        mouse.down()
        for pixel in stroke[1:]:
            mouse.move(*pixel)
        mouse.up()
        if shift:
            keyboard.up("Shift")

    def touch(self, *strokes):
        session = self._tab.context.new_cdp_session(self._tab)
        for moment, pixels in enumerate([*zip(*strokes, strict=True), ()]):
            kind = "touchEnd" if not pixels else "touchMove" if moment else "touchStart"
            fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(pixels)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        session.detach()

    def leave_and_come_back(self):
        self._tab.goto("about:blank")
        self._tab.go_back()

    def reload(self):
        self._tab.reload()


class Firefox(Visitor):
    def __init__(self, connection, file):
        self._socket, self._file, self._ids = connection, file, count()
        self.complaints = []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def open(self, html, screen=DESKTOP):
        self._file.write_text(html, encoding="utf-8")
        self._tell("browsingContext.setViewport", viewport=screen)
        self._tell(
            "browsingContext.navigate",
            url=f"{self._file.as_uri()}?{next(self._ids)}",
            wait="complete",
        )
        return self

    def evaluate(self, script):
        expression = f"Promise.resolve(({script})).then((value) => JSON.stringify(value ?? null))"
        target = {"context": self._context}
        ran = self._send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert ran["type"] == "success", ran["exceptionDetails"]["text"]
        return json.loads(ran["result"]["value"])

    def press(self, keys):
        keys = [_KEYS.get(key, key) for key in re.split(r"(?<=.)\+", keys)]
        self._act(self._keys("keyDown", keys))
        self._act(self._keys("keyUp", keys))

    def drag(self, stroke, shift=False):
        held = [_KEYS["Shift"]] * shift
        self._act(self._keys("keyDown", held))
        self._act(self._pointer("mouse", 0, stroke))
        self._act(self._keys("keyUp", held))

    def touch(self, *strokes):
        self._act(*(self._pointer("touch", *finger) for finger in enumerate(strokes)))

    def leave_and_come_back(self):
        self._tell("browsingContext.navigate", url="about:blank", wait="complete")
        self._tell("browsingContext.traverseHistory", delta=-1)

    def reload(self):
        self._tell("browsingContext.reload", wait="complete")

    @staticmethod
    def _keys(kind, keys):
        return {"type": "key", "id": "keys", "actions": [{"type": kind, "value": k} for k in keys]}

    @staticmethod
    def _pointer(kind, number, stroke):
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in stroke)
        down, up = ({"type": action, "button": 0} for action in ("pointerDown", "pointerUp"))
        source = {"type": "pointer", "id": f"{kind} {number}", "parameters": {"pointerType": kind}}
        return {**source, "actions": [first, down, *rest, up]}

    def _act(self, *sources):
        self._tell("input.performActions", actions=sources)

    def _tell(self, method, **params):
        return self._send(method, context=self._context, **params)

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(timeout=60)))["type"] == "event":
            self.complaints.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]


@contextmanager
def running_firefox(program, folder):
    from websockets.sync.client import connect

    settings = (f'user_pref("{name}", {json.dumps(value)});' for name, value in _SETTINGS.items())
    (folder / "user.js").write_text("\n".join(settings))
    command = [program, "--headless", "--profile", folder, "--remote-debugging-port", "0"]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **streams) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "BiDi listening" in line)
            Thread(target=process.stderr.read, daemon=True).start()  # a full pipe would stall it
            with connect(f"{address}/session", proxy=None, max_size=None) as connection:
                yield Firefox(connection, folder / "page.html")
        finally:
            process.terminate()


class WebKit(Visitor):
    """Its window can't be as narrow as a phone, so the page is in a frame of the screen's size."""

    def __init__(self, port, folder):
        self._port, self._folder, self._ids = port, folder, count()
        self._session = ""
        self._session = "/" + self._send("", capabilities={})["sessionId"]

    def open(self, html, screen=DESKTOP):
        number = next(self._ids)
        page, outer = (self._folder / f"{name}-{number}.html" for name in ("page", "outer"))
        watch = "<script>faults = []; onerror = (fault) => faults.push(fault)</script>"
        page.write_text(html.replace("<head>", f"<head>{watch}", 1), encoding="utf-8")
        size = f"width={screen['width']} height={screen['height']}"
        outer.write_text(f"<body style='margin: 0'><iframe src={page.name} {size} frameborder=0>")
        self._send("/url", url=outer.as_uri())
        self._send("/frame", id=0)
        return self

    def evaluate(self, script):
        return self._send("/execute/sync", script=f"return ({script})", args=[])

    def click(self, selector):
        (found,) = self._send("/element", using="css selector", value=selector).values()
        self._send(f"/element/{found}/click")

    def _send(self, command, **params):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=60)) as connection:
            connection.request("POST", f"/session{self._session}{command}", json.dumps(params))
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value


@contextmanager
def running_webkit(folder):
    """WebKit needs a screen, which xvfb-run stands in for."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield _connected_webkit(port, folder)
        finally:
            for child in process.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.terminate()


def _connected_webkit(port, folder):
    for _ in range(300):
        with suppress(ConnectionRefusedError):
            return WebKit(port, folder)
        time.sleep(0.1)
    raise TimeoutError("WebKitWebDriver didn't start")
