"""What inference and scripts cost, how time and memory grow, and work far larger than memory."""
import subprocess
import sys

import peers
import rig
import workloads
from workloads import PAID, TOTAL, WRITE, read


def variants(options):
    count = 5_000_000
    declared = workloads.files(count)["clean"]
    script = {"type": "script", "code": "row.total = row.quantity * row.unit_price", "columns": {"total": "decimal(18,2)"}}
    for name, steps in {"inferred": [read(count, declared=False), PAID, TOTAL], "script": [read(count), PAID, script]}.items():
        if options.only in name:
            rig.report(name, rig.race({name: rig.pipeline(name, *steps, WRITE), "clean": declared}, options.runs, peers.money_written))


def scale(options):
    for name in ("copy", "clean", "enrich", "sort"):
        if options.only in name:
            small = rig.race({"1 million": workloads.files(1_000_000)[name]}, options.runs)
            large = rig.race({"10 million": workloads.files(10_000_000)[name]}, options.runs)
            rig.report(name, large | small)


def capped(name, command, rows=None):
    timing = rig.once(command, memory="512m")
    if rows is not None and (found := lines(rig.OUT / "out.csv") - 1) != rows:
        sys.exit(f"{name} wrote {found} rows, not {rows}")
    rig.report(name, {"under 512m": timing})


def lines(path):
    with open(path, "rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))


def memory(options):
    if options.only in "workloads":
        for name, command in workloads.files(5_000_000).items():
            capped(name, command)
        capped("loop", rig.ladle("loop", workloads.loop(1000)))
        with rig.mariadb() as client:
            subprocess.run([*client, workloads.TABLE], check=True)
            capped("load", workloads.load(1_000_000))
            capped("extract", workloads.extract(), 1_000_000)
    count = 14_000_000
    if options.only != "workloads":
        wide = rig.made("wide", count, {"id": "n", "key": "sha256(n::text)", "amount": "n % 1000", "text": "repeat(md5(n::text), 4) || ' and so on'"})
        print(f"{wide.stat().st_size / 1e9:.1f} GB of CSV", flush=True)
        large({"type": "csv-input", "path": str(wide)}, count, options.only)


def large(source, count, only):
    renamed = {"id": "other", "type": "select", "rename": {"id": "id2", "amount": "amount2", "text": "text2"}}
    for name, steps in {
        "sort": [{"type": "sort", "by": "key"}],
        "group": [{"type": "group", "by": ["key", "text"], "columns": {"total": "sum(amount)"}}],
        "join": [renamed, {**source, "id": "own"}, {"type": "join", "from": ["own", "other"], "keys": "key"}],
    }.items():
        if only in name:
            capped(name, rig.pipeline("big", source, *steps, WRITE), count)
    if only in "cache":
        tasks = {"fill": [source, {"type": "cache-output", "cache": "all"}], "empty": [{"type": "cache-input", "cache": "all"}, WRITE]}
        job = [{"id": name, "type": "pipeline", "steps": [{"id": "read", **first}, {"id": "write", **last}]} for name, (first, last) in tasks.items()]
        capped("cache", rig.ladle("big", {"tasks": job}), count)
    if only not in "db copy":
        return
    with rig.mariadb() as client:
        shape = "(id bigint, `key` char(64), amount int, text varchar(200))"
        subprocess.run([*client, f"create table a {shape}; create table b {shape}"], check=True)
        rig.once(rig.pipeline("big", source, {"type": "table-output", "connection": "db", "table": "a"}))
        capped("db copy", rig.pipeline("big", {"type": "table-input", "connection": "db", "table": "a"}, {"type": "table-output", "connection": "db", "table": "b"}))
        copied = subprocess.run([*client, "select count(*) from b"], check=True, capture_output=True, text=True).stdout.split()[-1]
        if int(copied) != count:
            sys.exit(f"the copy has {copied} rows, not {count}")
