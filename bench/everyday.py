"""Files as offices save them, and table to table, beside the least that the same work can take."""
import csv
import shlex
import subprocess

import peers
import rig

ROWS = 3_000_000
NAMES = list(rig.TYPES)
SQL_TYPES = {name: kind.replace("integer", "bigint") for name, kind in rig.TYPES.items()}
CLEANING = [{"type": "filter", "where": "status = 'paid'"}, {"type": "compute", "columns": {"total": "quantity * unit_price"}}]
TO_CSV = {"type": "csv-output", "path": str(rig.OUT / "out.csv")}


def source(path, **options):
    return {"id": "read", "type": "csv-input", "path": str(path), "columns": rig.TYPES} | options


def rows_of(path, options=""):
    return f"from read_csv('{path}', header = true, auto_detect = false, columns = {SQL_TYPES}{options})"


def cleaned(rows, output="out.csv"):
    return f"copy (select *, quantity * unit_price as total {rows} where status = 'paid') to '{rig.OUT / output}'"


def derived(name, *steps, count=ROWS):
    """The orders, saved another way by these steps, once."""
    path = rig.WORK / name
    if not path.exists():
        *changes, output = steps
        rig.once(rig.pipeline("derive", source(rig.orders(count)), *changes, output | {"path": str(path)}))
    return path


def split(name, file_of):
    """A third of the orders as a folder of files."""
    folder = rig.WORK / name
    if not folder.exists():
        files = {}
        with open(rig.orders(ROWS // 3), newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                files.setdefault(file_of(row), [NAMES]).append(list(row.values()))
        folder.mkdir()
        for stem, rows in files.items():
            with open(folder / f"{stem}.csv", "w", newline="", encoding="utf-8") as file:
                csv.writer(file, lineterminator="\n").writerows(rows)
    return folder


def office():
    path = rig.WORK / "office.csv"
    if not path.exists():
        local = {"type": "compute", "columns": {"order_date": "strftime(order_date, '%Y/%m/%d')", "note": "replace(note, '请放前台', '受付に置く')"}}
        rows = derived("office-rows.csv", local, {"type": "csv-output", "encoding": "Shift_JIS", "newline": "crlf"})
        path.write_bytes("注文の一覧\r\n".encode("cp932") + rows.read_bytes())
    columns = rig.TYPES | {"order_date": {"type": "date", "format": "%Y/%m/%d"}}
    return [source(path, encoding="Shift_JIS", columns=columns), *CLEANING, TO_CSV], cleaned(rows_of(rig.orders(ROWS)))


def packed():
    path = rig.orders(ROWS).with_suffix(".csv.gz")
    if not path.exists():
        subprocess.run(["gzip", "--keep", rig.orders(ROWS)], check=True)
    return [source(path), *CLEANING, TO_CSV], cleaned(rows_of(path))


def dirty():
    path = derived("dirty.csv", {"type": "compute", "columns": {"quantity": "if(order_id % 1000 = 0, 'n/a', quantity::text)"}}, {"type": "csv-output"})
    aside = {"type": "json-output", "from": "read.errors", "path": str(rig.OUT / "bad.json")}
    return [source(path), *CLEANING, TO_CSV, aside], cleaned(rows_of(path, ", store_rejects = true")) + f"; copy reject_errors to '{rig.OUT}/bad.json'"


def json_lines():
    path = derived("orders.jsonl", {"type": "json-output"})
    steps = [source(path, type="json-input"), *CLEANING, {"type": "parquet-output", "path": str(rig.OUT / "out.parquet")}]
    return steps, cleaned(f"from read_ndjson('{path}', columns = {SQL_TYPES})", "out.parquet")


def small_files():
    files = split("small", lambda row: f"{(int(row['order_id']) - 1) // 200:04d}") / "*.csv"
    return [source(files), *CLEANING, TO_CSV], cleaned(rows_of(files))


def branches():
    cases = {"paid": "status = 'paid'", "open": "status = 'pending'", "lost": "status in ('refunded', 'cancelled')"}
    outputs = [{"type": "csv-output", "from": f"route.{case}", "path": str(rig.OUT / f"{case}.csv")} for case in cases]
    copies = [f"copy (from orders where {condition}) to '{rig.OUT}/{case}.csv'" for case, condition in cases.items()]
    return ([source(rig.orders(ROWS)), {"id": "route", "type": "switch", "cases": cases}, *outputs],
            "; ".join([f"create table orders as {rows_of(rig.orders(ROWS))}", *copies]))


def money_in_files():
    for path in rig.OUT.glob("*.parquet"):
        subprocess.run(peers.duckdb(f"copy (from '{path}') to '{rig.OUT}/out.csv'"), check=True)
    return peers.money_written()


def databases(maria, postgres):
    """Each workload's two commands, the client that holds its answer, and what goes before each run."""
    columns = ", ".join(f"{name} {kind.replace('text', 'varchar(200)')}" for name, kind in SQL_TYPES.items())
    fresh = f"drop table if exists orders; create table orders ({columns}, primary key (order_id));"
    third, sixth = rig.orders(ROWS // 3), rig.orders(ROWS // 6)
    read, write = {"type": "table-input", "table": "orders"}, {"type": "table-output", "table": "orders"}

    def transfer():
        rig.ask(maria, fresh + peers.load_data(third))
        pipe = f"{shlex.join([*maria, 'select * from orders'])} | tail -n +2 | {shlex.join([*postgres, 'copy orders from stdin (null $$NULL$$)'])}"
        return rig.pipeline("transfer", read | {"connection": "db"}, write | {"connection": "pg"}), ["sh", "-c", pipe], postgres, lambda: rig.ask(postgres, fresh)

    def fill(path):
        for statement in (fresh, f"\\copy orders from '{path}' csv header", "vacuum analyze orders"):
            rig.ask(postgres, statement)

    def unload():
        fill(rig.orders(ROWS))
        return rig.pipeline("unload", read | {"connection": "pg"}, TO_CSV), [*postgres, f"\\copy orders to '{rig.OUT}/out.csv' csv header"], None, None

    def upsert():
        changes = ", ".join(f"{name} = excluded.{name}" for name in NAMES[1:])
        by_hand = [*postgres, "create temp table arrived (like orders)", "-c", f"\\copy arrived from '{third}' csv header",
                   "-c", f"insert into orders table arrived on conflict (order_id) do update set {changes}", "--single-transaction"]
        return rig.pipeline("upsert", source(third), write | {"connection": "pg", "mode": "upsert", "keys": "order_id"}), by_hand, postgres, lambda: fill(sixth)

    def backfill():
        days = split("days", lambda row: row["order_date"])
        script = rig.WORK / "backfill.sql"
        script.write_text("".join(f"begin; delete from orders where order_date = '{path.stem}'; {peers.load_data(path)}; commit;\n" for path in sorted(days.iterdir())))
        steps = [source(days / "${day}.csv"), write | {"id": "write", "connection": "db", "mode": "replace", "where": "order_date = ${day}"}]
        loop = {"type": "dates", "from": "2021-01-01", "to": "2021-12-31", "variables": {"day": {}}, "parallel": True}
        job = {"concurrency": 4, "tasks": [{"id": "days", "type": "pipeline", "loop": loop, "steps": steps}]}
        return rig.ladle("backfill", job), [*maria, f"source {script}"], maria, lambda: rig.ask(maria, fresh + "create index by_day on orders (order_date)")

    return {"transfer": transfer, "unload": unload, "upsert": upsert, "backfill": backfill}


def measure(options):
    for workload in (office, packed, dirty, json_lines, small_files, branches):
        name = workload.__name__.replace("_", "-")
        if options.only in name:
            steps, statement = workload()
            rig.report(name, rig.race({"Ladle": rig.pipeline(name, *steps), "DuckDB": peers.duckdb(statement)}, options.runs, money_in_files))
    with rig.mariadb() as maria, rig.postgresql() as postgres:
        for name, workload in databases(maria, postgres).items():
            if options.only in name:
                own, floor, holder, before = workload()
                stored = "select count(*), sum(quantity * unit_price), sum(length(note)) from orders"
                answer = peers.money_written if holder is None else lambda: rig.ask(holder, stored)
                rig.report(name, rig.race({"Ladle": own, "clients": floor}, options.runs, answer, before))
