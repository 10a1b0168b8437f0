"""Serve the built book on localhost, so that its code can run: `python -m tools.serve`."""

import argparse
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, override

BOOK_DIRECTORY = Path(__file__).resolve().parents[1] / "_build" / "html"


class BookHandler(SimpleHTTPRequestHandler):
    # Browsers require these MIME types, and the Windows registry may define others.
    extensions_map = SimpleHTTPRequestHandler.extensions_map | {
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    @override
    def handle(self) -> None:
        # A browser resets its connections when the page is reloaded during a download.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class BookServer(ThreadingHTTPServer):
    # On Windows, SO_REUSEADDR lets a second server bind a port that is in use.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, directory: Path, port: int, handler: type = BookHandler) -> None:
        super().__init__(("127.0.0.1", port), partial(handler, directory=str(directory)))
        self.url = f"http://127.0.0.1:{self.server_port}/"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", nargs="?", type=Path, default=BOOK_DIRECTORY)
    # localStorage is per origin, so falling back to another port would hide saved work.
    parser.add_argument("--port", type=int, default=8000)
    options = parser.parse_args()
    if not (options.directory / "index.html").is_file():
        raise SystemExit(f"There is no built book in {options.directory}. Run `make book` first.")
    try:
        server = BookServer(options.directory, options.port)
    except (OSError, OverflowError) as error:
        advice = "Choose another: python -m tools.serve --port 8001"
        raise SystemExit(f"Port {options.port} cannot be used ({error}). {advice}") from None
    print(f"The book is at {server.url} until Ctrl+C.", flush=True)
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    main()
