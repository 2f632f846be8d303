"""As much of the Hugging Face Hub's HTTP interface as publishing and fetching use, in memory."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_stand_in"


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories = {}  # by (kind, name): by revision: by path: content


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

    def do_POST(self):
        body, path = self.rfile.read(int(self.headers["Content-Length"])), urlsplit(self.path).path
        if path == "/api/validate-yaml":
            return self.reply({})
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid credentials"}, 401)
        if path == "/api/repos/create":
            wanted = json.loads(body)
            kind, name = wanted.get("type", "model"), f"{wanted['organization']}/{wanted['name']}"
            self.server.repositories.setdefault((kind, name), {})
            return self.reply({"url": f"{self.server.url}/{'spaces/' * (kind == 'space')}{name}"})
        kind, name, action = re.match(r"/api/(\w+)s/([^/]+/[^/]+)/(\w+)", path).groups()
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.reply(
                {"files": [{"path": each["path"], "uploadMode": "regular", "shouldIgnore": False} for each in files]}
            )
        lines = [json.loads(line)["value"] for line in body.splitlines()[1:]]
        revision = hashlib.sha1(body).hexdigest()
        self.server.repositories[kind, name][revision] = {
            each["path"]: base64.b64decode(each["content"]) for each in lines
        }
        return self.reply({"commitOid": revision, "commitUrl": f"{self.server.url}/{name}/commit/{revision}"})

    def do_GET(self):
        route = r"(?:/api/models)?/([^/]+/[^/]+)(?:/(revision|tree|resolve)/([^/]+)/?(.*))?"
        name, action, revision, file = re.fullmatch(route, unquote(urlsplit(self.path).path)).groups()
        revisions = self.server.repositories.get(("model", name))
        if not revisions:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        revision = list(revisions)[-1] if revision in (None, "main") else revision
        if revision not in revisions:
            return self.reply({}, 404, X_Error_Code="RevisionNotFound")
        files = revisions[revision]
        tags = {path: hashlib.sha1(content).hexdigest() for path, content in files.items()}
        if action == "resolve":
            return self.reply(files[file], ETag=f'"{tags[file]}"', X_Repo_Commit=revision)
        if action == "tree":
            return self.reply(
                [{"type": "file", "path": path, "size": len(files[path]), "oid": tags[path]} for path in files]
            )
        return self.reply(
            {"id": name, "sha": revision, "private": False, "siblings": [{"rfilename": path} for path in files]}
        )

    do_HEAD = do_GET
