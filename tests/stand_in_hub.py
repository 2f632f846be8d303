"""As much of the Hugging Face Hub's HTTP interface as publishing and fetching use, in memory, for a free account."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_stand_in"
FREE = "zero-a10g"


@dataclass
class Repository:
    private: bool
    hardware: str | None
    revisions: dict = field(default_factory=lambda: {"0" * 40: {".gitattributes": b""}})  # by path: content

    @property
    def latest(self):
        return list(self.revisions)[-1]

    @property
    def files(self):
        return self.revisions[self.latest]


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # by (kind, name)
        self.pays = False
        self.startup_reports = 0  # it also stands in for ZeroGPU's device service


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, content, status=200, **headers):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    @property
    def is_owner(self):
        return self.headers["Authorization"] == f"Bearer {TOKEN}"

    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])), urlsplit(self.path).path
        self.server.startup_reports += path == "/startup-report"
        if path in ("/api/validate-yaml", "/startup-report"):
            return self.reply({})
        if not self.is_owner:
            return self.reply({"error": "Invalid credentials"}, 401)
        if path == "/api/repos/create":
            return self.create(json.loads(body))
        kind, name, action = re.match(r"/api/(\w+)s/([^/]+/[^/]+)/(\w+)", path).groups()
        repository = self.server.repositories[kind, name]
        if action == "hardware":
            if json.loads(body)["flavor"] != FREE and not self.server.pays:
                return self.reply({"error": "Payment required"}, 402)
            repository.hardware = json.loads(body)["flavor"]
            return self.reply(runtime(repository))
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.reply(
                {"files": [{"path": each["path"], "uploadMode": "regular", "shouldIgnore": False} for each in files]}
            )
        files = dict(repository.files)
        for line in map(json.loads, body.splitlines()[1:]):
            if line["key"] == "deletedFile":
                del files[line["value"]["path"]]
            else:
                files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
        repository.revisions[revision := hashlib.sha1(repository.latest.encode() + body).hexdigest()] = files
        return self.reply({"commitOid": revision, "commitUrl": f"{self.server.url}/{name}/commit/{revision}"})

    def create(self, wanted):
        kind, name = wanted.get("type", "model"), f"{wanted['organization']}/{wanted['name']}"
        if kind == "space" and wanted.get("hardware") != FREE and not self.server.pays:
            return self.reply({"error": "Payment required"}, 402)
        private = wanted.get("private") or wanted.get("visibility") == "private"
        self.server.repositories.setdefault((kind, name), Repository(private, wanted.get("hardware")))
        return self.reply({"url": f"{self.server.url}/{'spaces/' * (kind == 'space')}{name}"})

    def do_GET(self):
        route = r"(?:/api/(model|space)s)?/([^/]+/[^/]+)(?:/(runtime)|/(revision|tree|resolve)/([^/]+)/?(.*))?"
        path = unquote(urlsplit(self.path).path)
        kind, name, wants_runtime, action, revision, file = re.fullmatch(route, path).groups()
        repository = self.server.repositories.get((kind or "model", name))
        if not repository or (repository.private and not self.is_owner):
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        if wants_runtime:
            return self.reply(runtime(repository))
        revision = repository.latest if revision in (None, "main") else revision
        if revision not in repository.revisions:
            return self.reply({}, 404, X_Error_Code="RevisionNotFound")
        files = repository.revisions[revision]
        tags = {path: hashlib.sha1(content).hexdigest() for path, content in files.items()}
        if action == "resolve":
            return self.reply(files[file], ETag=f'"{tags[file]}"', X_Repo_Commit=revision)
        if action == "tree":
            return self.reply(
                [{"type": "file", "path": path, "size": len(files[path]), "oid": tags[path]} for path in files]
            )
        siblings = [{"rfilename": path} for path in files]
        return self.reply({"id": name, "sha": revision, "private": repository.private, "siblings": siblings})

    do_HEAD = do_GET


def runtime(repository):
    return {"stage": "RUNNING", "hardware": {"current": repository.hardware, "requested": repository.hardware}}
