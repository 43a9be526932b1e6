"""The console on its embedded database: long loops, many small runs, and many watching browsers."""
import concurrent.futures
import contextlib
import datetime
import http.client
import json
import os
import selectors
import socket
import subprocess
import sys
import tempfile
import time

import rig
import workloads

TOKEN = "benchmark-token-0123456789abcdef0123456789"


class Console:
    def __init__(self, home, settings):
        self.home, self.port = home, rig.free_port()
        self.environment = os.environ | {"LADLE_ADMIN_TOKEN": TOKEN, "LADLE_ADMIN_PASSWORD": TOKEN} | settings
        self.start()

    def start(self):
        self.process = subprocess.Popen([rig.LADLE, "serve", "--home", self.home, "--port", str(self.port)],
                                        stdout=subprocess.DEVNULL, env=self.environment)
        rig.wait_until(self.is_ready, 600)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def call(self, method, path, body=None, kind="application/json"):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path if path.startswith("/") else f"/api/v1/default/{path}", None if body is None else json.dumps(body),
                               {"Authorization": f"Bearer {TOKEN}", "Content-Type": kind})
            answer = connection.getresponse()
            text = answer.read()
        if answer.status >= 300:
            raise ConnectionError(f"{method} {path}: {answer.status} {text[:300]}")
        return json.loads(text) if text.startswith(b"{") else None

    def is_ready(self):
        with contextlib.suppress(OSError):
            return self.call("GET", "/q/health/ready")

    def define(self, name, definition):
        self.call("PUT", f"definitions/{name}", definition, "application/yaml")

    def launch(self, name):
        return self.call("POST", f"definitions/{name}/runs", {})["id"]

    def watch(self, run):
        """A socket on which a run's events arrive."""
        stream = socket.create_connection(("127.0.0.1", self.port))
        stream.sendall(f"GET /api/v1/default/runs/{run}/events HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {TOKEN}\r\n\r\n".encode())
        return stream

    def finish(self, run):
        with self.watch(run) as stream, stream.makefile("rb") as lines:
            next(line for line in lines if line.replace(b" ", b"").startswith(b"event:end"))
        if (report := self.call("GET", f"runs/{run}"))["status"] != "succeeded":
            sys.exit(f"a run ended as {report['status']}: {report.get('error')}")

    def timed(self, name):
        began = time.perf_counter()
        self.finish(self.launch(name))
        return time.perf_counter() - began


@contextlib.contextmanager
def serving(**settings):
    with tempfile.TemporaryDirectory(dir=rig.WORK) as home:
        console = Console(home, settings)
        try:
            yield console
        finally:
            console.stop()


def loops(console, runs):
    bare = rig.race({"bare": rig.ladle("loop", workloads.loop(1000))}, runs)["bare"].seconds
    console.define("short", workloads.loop(1000))
    console.define("long", workloads.loop(100_000))
    short = sorted(console.timed("short") for _ in range(runs))[runs // 2]
    print(f"1,000 iterations: {short:.2f} s, {short / bare:.2f}x the command line's {bare:.2f} s", flush=True)
    print(f"100,000 iterations: {console.timed('long') / 100:.2f} ms each, against {short:.2f} ms", flush=True)


def small_runs(console, runs):
    one, show = {"id": "one", "type": "generate", "count": 1}, {"id": "show", "type": "log"}
    double = {"id": "double", "type": "compute", "columns": {"twice": "2 * n"}}
    for kind, task in {"log tasks": {"type": "log", "message": "hello"}, "pipelines": {"type": "pipeline", "steps": [one, show]},
                       "pipelines with SQL": {"type": "pipeline", "steps": [one, double, show]}}.items():
        console.define("small", {"tasks": [{"id": name, **task} for name in ("first", "second")]})
        rates = []
        with concurrent.futures.ThreadPoolExecutor(8) as launchers:
            for _ in range(runs):
                began = time.perf_counter()
                list(launchers.map(lambda _: console.timed("small"), range(500)))
                rates.append(500 / (time.perf_counter() - began))
        print(f"500 runs of two {kind}, eight at a time:", ", then ".join(f"{rate:.0f}" for rate in rates), "a second", flush=True)


def watchers(console, _runs):
    tasks = [{"id": "gather", "type": "wait", "for": "5 seconds"}]
    for number in range(20):
        tasks += [{"id": f"say{number}", "type": "log", "message": "tick"}, {"id": f"pause{number}", "type": "wait", "for": "250 milliseconds"}]
    console.define("watched", {"tasks": tasks})
    run, delays = console.launch("watched"), []
    with selectors.DefaultSelector() as selector:
        for _ in range(100):
            selector.register(console.watch(run), selectors.EVENT_READ, bytearray())
        while selector.get_map():
            for key, _ in selector.select():
                key.data.extend(key.fileobj.recv(1 << 16) or b"event:end\n")
                arrived = datetime.datetime.now(datetime.timezone.utc)
                *lines, key.data[:] = key.data.split(b"\n")
                delays += [arrived - datetime.datetime.fromisoformat(json.loads(line[5:])["time"]) for line in lines if b'"message":"tick"' in line]
                if any(line.replace(b" ", b"").startswith(b"event:end") for line in lines):
                    selector.unregister(key.fileobj).fileobj.close()
    millis = sorted(delay.total_seconds() * 1000 for delay in delays)
    print(f"{len(millis)} log lines reached 100 watchers: median {millis[len(millis) // 2]:.0f} ms, slowest {millis[-1]:.0f} ms", flush=True)


def measure(options):
    with serving() as console:
        for part in (loops, small_runs, watchers):
            if options.only in part.__name__:
                part(console, options.runs)
