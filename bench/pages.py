"""How long each of the console's pages takes to answer, nearly empty and then full."""
import contextlib
import csv
import datetime
import http.client
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

import console as api
import rig

RUNS, ITERATIONS, LINES = 100_000, 100_000, 1_000_000
ROUNDS, MOST_MILLIS = 40, 10_000
FIRST_DAY = datetime.date(2000, 1, 1)


@contextlib.contextmanager
def serving(home):
    console = api.Console(home, {"LADLE_REQUEST_RATE": "100000"})
    try:
        yield console
    finally:
        console.stop()


def fill(console, iterations, lines):
    """Runs a small job, a date loop in which every day fails, and a pipeline that logs. Gives their runs' ids."""
    last = str(FIRST_DAY + datetime.timedelta(iterations - 1))
    console.define("small", {"tasks": [{"id": name, "type": "log", "message": name} for name in ("first", "second")]})
    console.define("loop", {"concurrency": 64, "tasks": [{"id": "load", "type": "fail", "message": "no file for ${day}", "loop": {
        "type": "dates", "from": str(FIRST_DAY), "to": last, "variables": {"day": {}}, "parallel": True, "on-error": "skip"}}]})
    console.define("chatty", {"steps": [{"id": "numbers", "type": "generate", "count": lines}, {"id": "show", "type": "log"}]})
    runs = {name: console.launch(name) for name in ("small", "loop", "chatty")}
    for status in ("queued", "running"):
        while console.call("GET", f"runs?status={status}")["runs"]:
            time.sleep(0.5)
    counts = console.call("GET", f"runs/{runs['loop']}")["tasks"][0]["counts"]
    if counts["failed"] != iterations:
        sys.exit(f"the loop ended with {counts}")
    return runs


def multiply(home, run):
    """Copies a run's rows in the stopped console's database, one for every ten seconds before now."""
    def digits(number):
        return "".join("0123456789abcdefghijklmnopqrstuv"[number >> shift & 31] for shift in range(45, -1, -5))

    times = (int(time.time() * 1000) - 10_000 * number for number in range(1, RUNS + 1))
    with open(f"{home}/copies.csv", "w", newline="") as copies:
        csv.writer(copies).writerows([("copy", "made"), *((digits(made) + digits(0), made) for made in times)])
    kept = "workspace, definition, edition, status, cause, launched_by, zone, base_time, variables, task_ids, secrets, waits, cancelling, recorded, bad_rows"
    counts = "visit, task, type, status, started, ended, attempts, detail, running, succeeded, failed, cancelled"
    source = f"csvread('{home}/copies.csv', null, 'caseSensitiveColumnNames=true')"
    h2 = next((rig.HERE.parent / "target/quarkus-app/lib/main").glob("com.h2database.*.jar"))
    database = next(pathlib.Path(home, "database").glob("*.mv.db"))
    printed = subprocess.run(
        ["java", "-cp", h2, "org.h2.tools.Shell", "-user", "ladle", "-password", "", "-url",
         f"jdbc:h2:{str(database).removesuffix('.mv.db')};MODE=MariaDB;DATABASE_TO_LOWER=TRUE", "-sql",
         f"insert into run (id, first_run, created, started, ended, {kept}) select copy, copy, made, made, made + (ended - started), {kept}"
         f" from {source} left join run on id = '{run}';"
         f"insert into visit (id, parent, {counts}) select concat(copy, substring(id, 21)), concat(copy, substring(parent, 21)), {counts}"
         f" from {source} left join (select * from visit where id like '{run}%') on true"],
        check=True, capture_output=True, text=True).stdout
    if f"Update count: {RUNS}," not in printed or "Error" in printed:
        sys.exit(printed)


def addresses(runs, iterations):
    loop, log = f"runs/{runs['loop']}", f"/api/v1/default/runs/{runs['chatty']}/log?limit=300"
    return {
        "jobs and pipelines": "definitions",
        "editor": "edit/loop",
        "launch": "launch/loop",
        "revisions": "revisions/loop",
        "history": "runs",
        "history by status": "runs?status=failed",
        "history by date": f"runs?from={datetime.date.today() - datetime.timedelta(5)}&to={datetime.date.today() + datetime.timedelta(1)}",
        "grid and chart": "runs?definition=small",
        "calendar": "runs?definition=loop&calendar=load",
        "run with the loop": loop,
        "its last iterations": f"{loop}?visit=1&row={iterations}",
        "its failed iterations": f"{loop}?visit=1&status=failed",
        "retry": f"{loop}/retry",
        "run with the log": f"runs/{runs['chatty']}",
        "the log's tail": log,
        "the log's errors": f"{log}&level=error",
        "a search of the log": f"{log}&text=absent",
        "connections": "connections",
        "files": "files",
        "audit log": "settings/audit",
    }


def timed(console, pages):
    """Each page's median in milliseconds, over one connection. The first half of its answers warm the server up."""
    def once(address):
        began = time.perf_counter()
        connection.request("GET", address if address.startswith("/") else f"/w/default/{address}", headers={"Authorization": f"Bearer {api.TOKEN}"})
        answer = connection.getresponse()
        text = answer.read()
        if answer.status != 200:
            sys.exit(f"{address}: {answer.status} {text[:300]}")
        return 1000 * (time.perf_counter() - began)

    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", console.port, timeout=120)) as connection:
        times = {name: [] for name in pages}
        for _ in range(ROUNDS):
            for name, address in pages.items():
                if sum(times[name]) < MOST_MILLIS:
                    times[name].append(once(address))
    return {name: statistics.median(each[len(each) // 2:]) for name, each in times.items()}


def trial(iterations, lines, copies):
    with tempfile.TemporaryDirectory(dir=rig.WORK) as home:
        with serving(home) as console:
            runs = fill(console, iterations, lines)
        if copies:
            multiply(home, runs["small"])
        with serving(home) as console:
            return timed(console, addresses(runs, iterations)), os.getloadavg()[0]


def measure(_options):
    empty, empty_load = trial(2, 1, copies=False)
    full, full_load = trial(ITERATIONS, LINES, copies=True)
    for name in empty:
        print(f"{name:24}{empty[name]:7.1f} ms empty {full[name]:7.1f} ms full")
    print(f"load average: {empty_load:.1f} empty, {full_load:.1f} full", flush=True)
