"""A test server for the built book, which records requests and can mock responses."""

from pathlib import Path

from tools.serve import BookHandler, BookServer


class RecordingHandler(BookHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        for substring, send_response in self.server.overrides.items():
            if substring in self.path:
                return send_response(self)
        return super().do_GET()

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")  # As a CDN does.
        super().end_headers()


class RecordingServer(BookServer):
    """Records request paths. `overrides` maps a substring of a path to a mock response function."""

    def __init__(self, directory):
        super().__init__(directory, port=0, handler=RecordingHandler)
        self.directory = directory
        self.requests = []
        self.overrides = {}

    def handle_error(self, request, client_address):
        """Ignore the broken pipe of a page that closes during a download."""


def send_content(handler, content):
    handler.send_response(200)
    handler.end_headers()
    handler.wfile.write(content)


def read_requested_file(handler):
    return Path(handler.translate_path(handler.path)).read_bytes()


def send_headers(handler, length):
    handler.send_response(200)
    handler.send_header("Content-Length", str(length))
    handler.send_header("Cache-Control", "max-age=3600")
    handler.end_headers()


def send_404(handler):
    handler.send_error(404)


def send_truncated(handler):
    send_headers(handler, len(read_requested_file(handler)))
    handler.wfile.write(read_requested_file(handler)[:5000])


def send_corrupt(handler):
    """Send a login page in place of the file, as a captive portal does."""
    send_headers(handler, 9)
    handler.wfile.write(b"<sign in>")
