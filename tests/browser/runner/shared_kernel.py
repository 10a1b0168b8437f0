"""One Python worker for many pages, since each start of Pyodide takes about half a minute.

A host page owns the real worker. In the page under test, `Worker` is a proxy that forwards its
messages to the host. A test of start-up or of Stop must use `open_driver` instead.
"""

import json
from contextlib import contextmanager

from tests.browser.runner.notebook_driver import NotebookDriver

START_HOST_SCRIPT = """url => new Promise((resolve, reject) => {
    const worker = new Worker(url, { type: "module" });
    const channel = new BroadcastChannel("kernel");
    // The worker replies in order, so its messages belong to the oldest unanswered request.
    const receivers = [];
    worker.onerror = reject;
    worker.onmessage = ({ data }) => {
        if (data.isReady) resolve();
        if (data.error) reject(new Error(data.cause));
        receivers[0]?.(data);
        if (data.reply || data.error) receivers.shift();
    };
    window.sendRequest = (request, receiver) => {
        receivers.push(receiver);
        worker.postMessage(request);
    };
    channel.onmessage = ({ data: { clientId, request } }) =>
        sendRequest(request, (message) => channel.postMessage({ clientId, message }));
})"""
PROXY_WORKER_SCRIPT = """window.Worker = class {
    #clientId = crypto.randomUUID();
    #channel = new BroadcastChannel("kernel");
    constructor() {
        this.#channel.onmessage = ({ data: { clientId, message } }) =>
            clientId === this.#clientId && this.onmessage({ data: message });
        setTimeout(() => this.onmessage({ data: { isReady: true } }));
    }
    postMessage(request) { this.#channel.postMessage({ clientId: this.#clientId, request }); }
    terminate() { this.#channel.close(); }
};"""
# `files` is for files that the reader has added. `cause` is the message of a worker's error.
RUN_CELL_SCRIPT = """parameters => new Promise((resolve, reject) => {
    const events = [];
    sendRequest({ name: "run_cell", parameters, files: [] }, ({ event, reply, cause }) => {
        if (event) events.push(JSON.parse(event));
        else if (reply) resolve(events);
        else reject(new Error(cause));
    });
})"""
# The module state that `lib.style` changes. Running any cell also discards the last page's globals.
RESET_STATE_SOURCE = """
import matplotlib, numpy, pandas
matplotlib.rcdefaults()
numpy.set_printoptions(precision=8)
pandas.reset_option("display.precision")
"""


class SharedKernel:
    def __init__(self, context, site):
        self.context, self.site = context, site
        self.host = context.new_page()
        self.host.goto(f"{site.url}chapters/how-to-run.html")
        self.host.evaluate(START_HOST_SCRIPT, f"{site.url}_static/python/worker.js")

    def run_source(self, source):
        """Run `source` as a cell and return its stdout. Any other output fails the test."""
        # file_revision increments when the reader adds a file, which starts a new session.
        parameters = {"cells": [{"id": "test", "source": source}], "file_revision": 0}
        events = self.host.evaluate(RUN_CELL_SCRIPT, json.dumps(parameters))
        outputs = [event["output"] for event in events if "output" in event]
        assert [output for output in outputs if output.get("name") != "stdout"] == []
        return "".join(output["text"] for output in outputs)

    @contextmanager
    def open_page(self, name, viewport=None):
        """Open chapters/`name`.html with no saved work and with default module state."""
        self.run_source(RESET_STATE_SOURCE)
        self.host.evaluate("localStorage.clear()")
        with self.open_tab(name, viewport) as driver:
            yield driver

    @contextmanager
    def open_tab(self, name, viewport=None):
        """Open chapters/`name`.html with the saved work of the other tabs."""
        with self.context.new_page() as page:
            if viewport:
                page.set_viewport_size(viewport)
            page.add_init_script(PROXY_WORKER_SCRIPT)
            driver = NotebookDriver(page)
            page.goto(f"{self.site.url}chapters/{name}.html")
            yield driver
