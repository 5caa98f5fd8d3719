"""Reports in headless Chromium, driven over its debugging pipe."""

import json
import os
import select
import shutil
import subprocess
import time
from xml.etree import ElementTree

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
pytestmark = pytest.mark.skipif(not CHROMIUM or os.name != "posix", reason="needs Chromium on the PATH, and POSIX")


class Browser:
    def __init__(self, folder):
        flags = [*QUIET.split(), "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += [
            f"--user-data-dir={folder}/profile",
            "--remote-debugging-pipe",
            *["--no-sandbox"] * (not os.geteuid()),
        ]
        # Chromium reads commands from descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.folder, self.events, self.unread, self.calls, self.session = folder, [], b"", 0, {}

    def connect(self):
        self.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 90)[0], "Chromium does not answer"
            more = self.process.stdout.read(1 << 16)
            assert more, "Chromium has quit"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.calls += 1
        self.process.stdin.write(json.dumps(dict(id=self.calls, method=method, params=params, **self.session)).encode())
        self.process.stdin.write(b"\0")
        while (answer := self.receive()).get("id") != self.calls:
            pass
        return answer["result"]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def ask(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True, userGesture=True)["result"].get(
            "value"
        )

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def complaints(self):
        return self.seen("Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled")

    def requests(self):
        urls = [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith(("data:", "blob:"))]

    def save(self, name):
        self.ask(f"document.querySelector('a[download=\"{name}\"]').click()")
        for _ in range(1200):
            if (self.folder / name).exists() and (self.folder / name).stat().st_size:
                return (self.folder / name).read_text("utf-8")
            time.sleep(0.05)
        pytest.fail(f"{name} was not saved")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("browser"))
    with browser.process:
        try:
            browser.connect()
            yield browser
        finally:
            browser.process.terminate()


def test_a_report_opens_with_no_error_or_request_and_shows_its_title_as_typed(browser, desk, run):
    path = desk.report(run, evaluate="brief").path
    browser.open(path)
    assert browser.ask("[document.title, document.querySelector('h1').innerText]") == [desk.title] * 2
    assert browser.ask("[document.scripts.length, document.images.length]") == [1, 0]
    heights = browser.ask("[...document.querySelectorAll('figure > svg')].map(each => each.getBBox().height)")
    assert len(heights) == len(desk.plots()) >= 10 and min(heights) > 50
    assert browser.complaints() == []
    assert browser.requests() == [path.as_uri()]


def test_plots_are_saved_as_svg_and_csv_with_users_text_as_text(browser, desk, run):
    path = desk.report(run, desk.play(sets=["title=_other"])).path
    browser.open(path)
    drawing = ElementTree.fromstring(browser.save("generations-fitness-mean.svg"))
    texts = [each.text for each in drawing.iter("{http://www.w3.org/2000/svg}text")]
    assert desk.title in texts and "_other" in texts
    assert browser.save("generations-fitness-mean.csv").splitlines()[1].startswith(f"'{desk.title},0,")
    assert browser.complaints() == []
    assert browser.requests() == [path.as_uri()]


def test_the_browser_would_notice_an_error_and_a_request(browser, tmp_path):
    (tmp_path / "bad.html").write_text("<img src='missing.png'><script>nonsense()</script>")
    browser.open(tmp_path / "bad.html")
    assert "nonsense" in str(browser.complaints())
    assert (tmp_path / "missing.png").as_uri() in browser.requests()
