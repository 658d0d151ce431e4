"""As much of the Hub, on loopback, as the real clients need to upload and to read. It can be told to fail."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN, USER, ORGANISATION = "hf_loopback_only", "someone", "my-org"
CUT, LOST = "cut the connection half way", "do it, and lose the answer"

_ID = r"(?P<name>[^/]+/[^/]+?)"
_API, _PAGE = rf"/api/(?P<kind>model|dataset|space)s/{_ID}", rf"/(?:(?P<kind>dataset|space)s/)?{_ID}"
_ROUTES = [
    ("GET", "/api/whoami-v2", "whoami"),
    ("POST", "/api/repos/create", "create"),
    ("POST", "/api/validate-yaml", "validate"),
    ("PUT", "/lfs/(?P<oid>.+)", "store"),
    ("POST", rf"{_API}/preupload/main", "preupload"),
    ("POST", rf"{_API}/commit/main", "commit"),
    ("GET", rf"{_API}/commits/main", "history"),
    ("PUT", rf"{_API}/settings", "settings"),
    ("GET", rf"{_API}/tree/[^/]+/?(?P<folder>.*)", "tree"),
    ("GET", rf"{_API}(?:/revision/[^/]+)?", "info"),
    ("POST", rf"{_PAGE}\.git/info/lfs/objects/batch", "batch"),
    ("GET", rf"{_PAGE}/resolve/(?P<revision>[^/]+)/(?P<path>.+)", "resolve"),
]


@dataclass
class Repo:
    files: dict = field(default_factory=dict)
    private: bool = False
    sdk: str = None
    commits: int = 0

    @property
    def sha(self):
        return hashlib.sha1(repr((id(self), self.commits)).encode()).hexdigest()

    def oid(self, path):
        content = self.files[path]
        is_large = _is_large(path)
        return (
            hashlib.sha256(content) if is_large else hashlib.sha1(b"blob %d\0" % len(content) + content)
        ).hexdigest()


def _is_large(path):
    return path.endswith((".safetensors", ".parquet"))


def _answer(value, status=200):
    return status, json.dumps(value).encode(), {}


def _missing(what):
    return 404, b"", {"X-Error-Code": f"{what}NotFound"}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        method, path = self.command.replace("HEAD", "GET"), unquote(urlsplit(self.path).path)
        found = ((re.fullmatch(route, path), action) for verb, route, action in _ROUTES if verb == method)
        match, action = next(((match, action) for match, action in found if match), (None, ""))
        self.server.calls.append(action)
        planned = self.server.failures.get(action)
        failure, size = planned.pop(0) if planned else None, int(self.headers.get("Content-Length", 0))
        self.body = self.rfile.read(size // 2 if failure == CUT else size)
        if isinstance(failure, int):
            status, body, headers = failure, b"<html>no</html>", {"Retry-After": "7"} if failure == 429 else {}
        elif failure != CUT:
            status, body, headers = self._act(action, **match.groupdict()) if match else _missing("Entry")
        if failure in (CUT, LOST):
            return
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_POST = do_PUT = do_GET

    def _act(self, action, kind=None, name=None, **parts):
        is_owner = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if not is_owner and action not in ("store", "tree", "info", "resolve"):
            return _answer({"error": "Invalid credentials"}, 401)
        self.repo_id, self.repo = name, self.server.repos.get((kind or "model", name))
        if name and (not self.repo or (self.repo.private and not is_owner)):
            return _missing("Repo")
        return getattr(self, f"_{action}")(**parts)

    def _whoami(self):
        return _answer({"name": USER, "orgs": [{"name": ORGANISATION}]})

    def _validate(self):
        return _answer({})

    def _create(self):
        asked = json.loads(self.body)
        key = kind, name = asked.get("type", "model"), f"{asked['organization']}/{asked['name']}"
        status = 409 if key in self.server.repos else 200
        self.server.repos.setdefault(
            key, Repo({".gitattributes": b""}, asked["visibility"] == "private", asked.get("sdk"))
        )
        return _answer({"url": f"{self.server.url}/{'' if kind == 'model' else f'{kind}s/'}{name}"}, status)

    def _settings(self):
        self.repo.private = json.loads(self.body)["visibility"] == "private"
        return _answer({})

    def _preupload(self):
        files = [
            {"path": path, "uploadMode": "lfs" if _is_large(path) else "regular", "shouldIgnore": False}
            | ({"oid": self.repo.oid(path)} if path in self.repo.files else {})
            for path in (file["path"] for file in json.loads(self.body)["files"])
        ]
        return _answer({"files": files})

    def _batch(self):
        objects = json.loads(self.body)["objects"]
        for each in (each for each in objects if each["oid"] not in self.server.large):
            each["actions"] = {"upload": {"href": f"{self.server.url}/lfs/{each['oid']}"}}
        return _answer({"objects": objects})

    def _store(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            return _answer({"error": "the content has another hash"}, 400)
        self.server.large[oid] = self.body
        return _answer({})

    def _commit(self):
        for line in map(json.loads, self.body.splitlines()):
            key, value = line["key"], line["value"]
            if key == "deletedFile":
                del self.repo.files[value["path"]]
            elif key != "header":
                content = base64.b64decode(value["content"]) if key == "file" else self.server.large[value["oid"]]
                self.repo.files[value["path"]] = content
        self.repo.commits += 1
        return _answer({"commitOid": self.repo.sha, "commitUrl": f"{self.server.url}/{self.repo_id}/commit/1"})

    def _history(self):
        commit = {"id": self.repo.sha, "authors": [], "date": "2026-01-01T00:00:00.000Z", "title": "", "message": ""}
        return _answer([commit] * (1 + self.repo.commits))

    def _info(self):
        siblings = [{"rfilename": path} for path in self.repo.files]
        return _answer({"id": self.repo_id, "sha": self.repo.sha, "private": self.repo.private, "siblings": siblings})

    def _tree(self, folder):
        prefix, entries = f"{folder}/".lstrip("/"), {}
        for path in (path for path in self.repo.files if path.startswith(prefix)):
            below, is_deeper, _ = path.removeprefix(prefix).partition("/")
            if is_deeper:
                entries[below] = {"type": "directory", "path": prefix + below, "oid": self.repo.sha}
            if not is_deeper or "recursive=true" in self.path.lower():
                entries[path] = {"type": "file", "path": path, "size": len(self.repo.files[path]), "oid": self.repo.sha}
        return _answer(list(entries.values())) if entries else _missing("Entry")

    def _resolve(self, revision, path):
        if revision not in ("main", self.repo.sha):
            return _missing("Revision")
        if path not in self.repo.files:
            return _missing("Entry")
        content, headers = self.repo.files[path], {"ETag": self.repo.oid(path), "X-Repo-Commit": self.repo.sha}
        if asked := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            return 206, content[int(asked[1]) : int(asked[2] or len(content)) + 1], headers
        return 200, content, headers


class Hub(ThreadingHTTPServer):
    """`repos` is by kind and id. `failures` has, for an action, what its next calls do: a status, CUT or LOST."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.repos, self.large, self.failures, self.calls = {}, {}, {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def environment(self, home):
        """What points a new process at it, with empty caches."""
        caches = {name: str(home / name) for name in ("HF_HOME", "HF_HUB_CACHE", "HF_MODULES_CACHE")}
        online = dict.fromkeys(("HF_DATASETS_OFFLINE", "HF_EVALUATE_OFFLINE", "HF_HUB_OFFLINE"), "0")
        return caches | online | {"HF_ENDPOINT": self.url, "HF_HUB_DISABLE_XET": "1", "HF_TOKEN": TOKEN}


@contextmanager
def running_hub():
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
