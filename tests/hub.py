"""As much of the Hub, on loopback, as the real clients need to read a dataset."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

_COMMIT = "c" * 40


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def _send(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "X-Repo-Commit": _COMMIT, **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_GET(self):
        match = re.fullmatch(
            r"(?:/api)?/datasets/([^/]+/[^/]+)/?([^/]*)/?[^/]*/?(.*)", unquote(urlsplit(self.path).path)
        )
        if not match or match[1] not in self.server.datasets:
            return self._send(404, X_Error_Code="RepoNotFound")
        name, action, path = match.groups()
        files = self.server.datasets[name]
        if action in ("", "revision"):
            siblings = [{"rfilename": file} for file in files]
            return self._send(200, json.dumps({"id": name, "sha": _COMMIT, "siblings": siblings}).encode())
        if action == "tree" and not path:
            tree = [{"type": "file", "path": file, "size": len(files[file]), "oid": _COMMIT} for file in files]
            return self._send(200, json.dumps(tree).encode())
        if action == "resolve" and path in files:
            return self._send(200, files[path], ETag=hashlib.sha1(files[path]).hexdigest())
        return self._send(404, X_Error_Code="EntryNotFound")

    do_HEAD = do_GET


@contextmanager
def hub(datasets, home):
    """Serve `{id: {file: bytes}}`, and yield the environment that points a new process at it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.datasets = datasets
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
                "HF_HOME": str(home),
                "HF_DATASETS_OFFLINE": "0",
                "HF_HUB_DISABLE_XET": "1",
            }
        finally:
            server.shutdown()
