"""The page opens in Firefox, which is driven through its Marionette protocol."""

import json
import os
import shutil
import socket
import subprocess

from browser import HELPERS, TIMEOUT_S
from page_case import PageTest, game

# Port 0 takes a free one. With no name lookups, Firefox's own requests go nowhere.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True}

VISIT = """
const done = arguments[0], seen = {errors: [], charts: []};
addEventListener('error', event => seen.errors.push(event.message));
const settle = () => new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)));
const search = text => {
    one('[type=search]').value = text;
    one('[type=search]').dispatchEvent(new Event('input'));
};
(async () => {
    seen.headline = one('.headline').textContent;
    search('scene > lit');
    seen.row = [...one('.found').cells].slice(0, 3).map(cell => cell.textContent);
    for (const tab of ['bars', 'pie', 'lines', 'timeline']) {
        one(`[data-tab=${tab}]`).click();
        await settle();
        seen.charts.push(all('.view canvas').length);
    }
    search('post > blur');
    seen.tally = one('.tally').textContent;
    seen.hasRows = one('.stage').dataset.rows > 0;
})().catch(error => seen.errors.push(String(error))).then(() => done(seen));
"""


class Firefox(PageTest):
    def start_firefox(self):
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        if not program:
            self.skipTest("firefox-esr is not installed")
        profile = self.temporary_folder()
        lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.environ["PATH"], "HOME": str(profile)},
            text=True,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        port = next(line.split()[-1] for line in process.stdout if "Listening on port" in line)
        connection = self.enterContext(socket.create_connection(("127.0.0.1", port), TIMEOUT_S))
        self.stream = self.enterContext(connection.makefile("rwb"))
        self.receive()

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        self.assertIsNone(error)
        return result

    def test_the_page_works(self):
        page = self.write_page(game(10).write(self.root))
        self.start_firefox()
        self.call("NewSession")
        self.call("Navigate", url=page.as_uri())
        self.assertEqual(
            self.call("ExecuteAsyncScript", script=HELPERS + VISIT, args=[])["value"],
            {
                "errors": [],
                "headline": "10.0 ms median, 100 fps",
                "row": ["lit", "3.00 ms", "60.0%"],
                "charts": [1, 1, 1, 0],
                "tally": "10 found",
                "hasRows": True,
            },
        )
