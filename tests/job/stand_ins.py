"""Local servers that stand in for a web site, Cloud Storage, Dataflow and BigQuery."""

import contextlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer
from urllib.parse import urlsplit

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import sqlglot
from gcp_storage_emulator.handlers.buckets import create_bucket
from gcp_storage_emulator.server import RequestHandler
from gcp_storage_emulator.storage import Storage
from google.auth.credentials import AnonymousCredentials
from google.cloud import storage

from tests.job.helpers import ROOT


@contextlib.contextmanager
def serving(handler, kind=ThreadingHTTPServer, **state):
    server = kind(("127.0.0.1", 0), handler)
    vars(server).update(state, url=f"http://127.0.0.1:{server.server_port}")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def reply(self, status, body=b"", headers=(), cut=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[:cut])


class _Site(Handler):
    def do_GET(self):
        site = self.server
        site.requests[self.path] += 1
        if site.requests[self.path] <= site.busy.get(self.path, 0):
            return self.reply(site.status)
        if (data := site.files.get(self.path)) is None:
            return self.reply(404)
        headers = {"ETag": f'"{hash(data)}"', "Content-Type": "text/html; charset=KOI8-R"}
        asked = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        if not (asked and site.ranges):
            return self.reply(200, data, headers, site.cut)
        start, last = int(asked[1]), min(int(asked[2] or len(data)), len(data) - 1)
        headers["Content-Range"] = f"bytes {start}-{last}/{len(data)}"
        return self.reply(206 if start < len(data) else 416, data[start : last + 1], headers, site.cut)


def web_site():
    """Serves `files` as KOI8-R. It answers `status` `busy[path]` times, and hangs up after `cut` bytes."""
    return serving(_Site, files={}, busy={}, status=503, cut=None, ranges=True, requests=Counter())


class _FlakyStorage(RequestHandler, Handler):
    def parse_request(self):
        if not super().parse_request():
            return False
        server = self.server
        server.request_count += 1
        if (server.fail_every and server.request_count % server.fail_every == 0) or server.down(self.path):
            server.failure_count += 1
            self.body()
            self.reply(503, {"error": {"code": 503, "message": "Backend Error"}})
            return False
        return True


@contextlib.contextmanager
def cloud_storage():
    """The emulator, with one `bucket`. It answers 503 to one request in `fail_every`, and to paths `down`."""
    files = Storage(use_memory_fs=True, data_dir=None)
    create_bucket("bucket", files)
    state = {"fail_every": 0, "request_count": 0, "failure_count": 0, "down": lambda path: False}
    with serving(partial(_FlakyStorage, files), HTTPServer, **state) as server:
        client = storage.Client("test", AnonymousCredentials(), client_options={"api_endpoint": server.url})
        server.bucket = client.bucket("bucket")
        yield server


def download(bucket, prefix, folder):
    for blob in bucket.list_blobs(prefix=f"{prefix}/"):
        path = folder / blob.name.removeprefix(f"{prefix}/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(blob.download_as_bytes())
    return folder


class _Dataflow(Handler):
    def do_POST(self):
        self.server.jobs.append(json.loads(self.body()))
        self.reply(200, {"id": "job-1", "currentState": "JOB_STATE_PENDING"})

    def do_GET(self):
        is_job = urlsplit(self.path).path.endswith("job-1")
        self.reply(200, {"id": "job-1", "currentState": self.server.state} if is_job else {})


def dataflow():
    """Notes the `jobs` that are submitted, and runs none."""
    return serving(_Dataflow, jobs=[], state="JOB_STATE_DONE")


def to_duckdb(sql):
    """DuckDB has no clustering or descriptions, and does not need the project and dataset."""
    sql = re.sub(r'OPTIONS \(description = ".*?"\)|CLUSTER BY .*', "", sql)
    sql = re.sub(
        r"(ALTER TABLE \S+)([^;]+)", lambda m: m[1] + m[2].replace(",\n", f";{m[1]}"), sql
    )  # one at a time
    return ";".join(sqlglot.transpile(re.sub(r"`[\w-]+\.\w+\.(\w+)`", r"`\1`", sql), "bigquery", "duckdb"))


class _BigQuery(Handler):
    def do_GET(self):
        name = urlsplit(self.path).path.rpartition("/")[2]
        if "/tables/" in self.path:
            fields = [
                {"name": column, "type": "STRING"} for column in self.server.database.table(name).columns
            ]
            reference = {"projectId": "project", "datasetId": "web", "tableId": name}
            return self.reply(200, {"tableReference": reference, "schema": {"fields": fields}})
        if "/datasets/" in self.path:
            return self.reply(200, self.server.dataset) if self.server.dataset else self.reply(404, {})
        job = self.server.jobs[name]
        return self.reply(200, job | {"jobComplete": True})

    def do_DELETE(self):
        self.server.database.execute(f"DROP TABLE IF EXISTS {urlsplit(self.path).path.rpartition('/')[2]}")
        self.reply(204)

    def do_POST(self):
        request = json.loads(self.body())
        if "uploadType" in self.path:
            self.server.upload = request
            return self.reply(200, headers={"Location": f"{self.server.url}/upload"})
        if "datasetReference" in request:
            self.server.dataset = {"location": "US"} | {key: value for key, value in request.items() if value}
            return self.reply(200, self.server.dataset)
        if "configuration" not in request:
            return self.reply(200, request)
        if load := request["configuration"].get("load"):
            prefix = load["sourceUris"][0].removeprefix("gs://bucket/").removesuffix("*.parquet")
            return self.load(
                request, [blob.download_as_bytes() for blob in self.server.bucket.list_blobs(prefix=prefix)]
            )
        query = request["configuration"]["query"]
        if not self.server.billing and "DELETE" in query["query"]:
            refusal = {
                "reason": "billingNotEnabled",
                "message": "Billing has not been enabled for this project.",
            }
            return self.reply(403, {"error": refusal | {"errors": [refusal]}})
        sql = to_duckdb(query["query"])
        for parameter in query.get("queryParameters", []):
            sql = sql.replace(f"${parameter['name']}", repr(parameter["parameterValue"]["value"]))
        self.server.database.execute(sql)
        return self.done(request)

    def do_PUT(self):
        self.load(self.server.upload, [self.body()])

    def load(self, job, files):
        loaded = pa.concat_tables(pq.read_table(io.BytesIO(data)) for data in files)
        self.server.database.from_arrow(loaded).create(
            job["configuration"]["load"]["destinationTable"]["tableId"]
        )
        self.done(job | {"statistics": {"load": {"outputRows": loaded.num_rows}}})

    def done(self, job):
        self.server.jobs[job["jobReference"]["jobId"]] = job = job | {"status": {"state": "DONE"}}
        self.reply(200, job)


def bigquery():
    """Enough of the REST interface for a load. The SQL that it is sent runs in DuckDB."""
    return serving(_BigQuery, HTTPServer, database=duckdb.connect(), dataset=None, billing=True, jobs={})


def run_dataflow(cloud, service, scratch, *arguments):
    """Run the script on gs://bucket/in, from a copy of the checkout, since packaging writes into it."""
    checkout = scratch / "checkout"
    shutil.copytree(
        ROOT, checkout, ignore=shutil.ignore_patterns(".*", "__pycache__", "output"), dirs_exist_ok=True
    )
    # Beam looks for credentials despite --no_auth, and with none it spends 18 s trying again.
    (scratch / "sitecustomize.py").write_text(
        "import google.auth, google.auth.credentials as c\n"
        "google.auth.default = lambda *_, **__: (c.AnonymousCredentials(), None)\n"
    )
    settings = {"PROJECT": "project", "REGION": "europe-west1", "TEMP_LOCATION": "gs://bucket/temp"}
    local = {
        "STORAGE_EMULATOR_HOST": cloud.url,
        "NO_GCE_CHECK": "true",
        "PYTHONPATH": f"{scratch}:{checkout}",
    }
    return subprocess.run(
        [
            checkout / "run_dataflow.sh",
            *("gs://bucket/in", "--output", "gs://bucket/out", "--no_auth", *arguments),
            f"--dataflow_endpoint=http://localhost:{service.server_port}",
        ],
        env=os.environ | settings | local | {"TABLEMILL_ENV": sys.prefix},
        capture_output=True,
        text=True,
    )
