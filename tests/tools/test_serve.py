import re
import runpy
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tools.notebooks import ROOT
from tools.serve import BookServer

COMMAND = [sys.executable, "-m", "tools.serve"]
TIMEOUT_SECONDS = 60


def get_startup_error(directory, *, port):
    command = [*COMMAND, directory, "--port", port]
    process = subprocess.run(
        command, cwd=ROOT, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )
    assert process.returncode == 1
    return process.stderr


def test_serve_rejects_directory_without_book(tmp_path):
    assert "make book" in get_startup_error(tmp_path, port="0")


def test_serve_returns_book_and_rejects_port_in_use(tmp_path):
    (tmp_path / "index.html").write_text("the book")
    command = [*COMMAND, tmp_path, "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            first_line = server.stdout.readline()
            url, port = re.search(r"(http://127\.0\.0\.1:(\d+)/)", first_line).groups()
            with build_opener(ProxyHandler({})).open(url, timeout=TIMEOUT_SECONDS) as response:
                assert response.read() == b"the book"
            assert f"Port {port} cannot be used" in get_startup_error(tmp_path, port=port)
        finally:
            server.terminate()


@pytest.mark.parametrize(("platform", "expected"), [("win32", False), ("linux", True)])
def test_server_disables_address_reuse_on_windows(monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    namespace = runpy.run_path(str(ROOT / "tools" / "serve.py"))
    assert namespace["BookServer"].allow_reuse_address is expected


def test_cancelled_download_prints_no_traceback(tmp_path, capsys):
    (tmp_path / "large.wasm").write_bytes(bytes(64_000_000))
    with BookServer(tmp_path, port=0) as server:
        # Closing the server then waits for the request's thread.
        server.daemon_threads = False
        with socket.create_connection(server.server_address, timeout=10) as client:
            client.sendall(b"GET /large.wasm HTTP/1.0\r\n\r\n")
            server.handle_request()
            assert client.recv(12) == b"HTTP/1.0 200"
    assert capsys.readouterr().err == ""
