"""How a loop whose iterations wait on a slow API scales over Temporal workers. Needs `temporal` on the PATH."""
import contextlib
import http.server
import subprocess
import threading
import time

import console
import rig
import workloads

ITERATIONS, SLOTS, DELAY = 400, 2, 0.5


class SlowApi(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        time.sleep(DELAY)
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


def calls(count):
    job = workloads.loop(count)
    task = job["tasks"][0]
    task["loop"]["parallel"] = True
    task["steps"] = [{"id": "one", "type": "generate", "count": 1}, {"id": "call", "type": "http", "connection": "api", "method": "GET", "path": "/${at}"}]
    return {"concurrency": 16, **job}


@contextlib.contextmanager
def running(command, **options):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def measure(_options):
    address = f"127.0.0.1:{rig.free_port()}"
    with contextlib.ExitStack() as stack:
        api = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), SlowApi))
        threading.Thread(target=api.serve_forever, daemon=True).start()
        stack.enter_context(running(["temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", address.split(":")[1]], stderr=subprocess.DEVNULL))
        served = stack.enter_context(console.serving(LADLE_TEMPORAL=address, LADLE_WORKER_SLOTS=str(SLOTS)))
        served.call("PUT", "connections/api", {"type": "http", "url": f"http://127.0.0.1:{api.server_port}"})
        for name, definition in (("warm", calls(48)), ("calls", calls(ITERATIONS)), ("quick", workloads.loop(200))):
            served.define(name, definition)
        seconds = {}
        for count in (1, 2, 3, 4):
            worker = stack.enter_context(running([rig.LADLE, "worker", "--home", served.home], env=served.environment, stderr=subprocess.PIPE))
            worker.stderr.readline()
            if count != 3:
                served.timed("warm")
                seconds[count] = served.timed("calls")
                print(f"{count} workers: {seconds[count]:.1f} s, {seconds[1] / count / seconds[count]:.0%} of linear", flush=True)
            if count == 1:
                print(f"one-row pipelines, one at a time: {served.timed('quick') / 200 * 1000:.0f} ms each", flush=True)
