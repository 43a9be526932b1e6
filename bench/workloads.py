"""The work that is timed, as Ladle's steps."""
import rig

WRITE = {"type": "csv-output", "path": str(rig.OUT / "out.csv")}
PAID = {"type": "filter", "where": "status = 'paid'"}
TOTAL = {"type": "compute", "columns": {"total": "quantity * unit_price"}}
TABLE = ("drop table if exists orders; create table orders (order_id bigint primary key, customer_id bigint, order_date date, "
         "sku varchar(20), quantity int, unit_price decimal(10,2), status varchar(20), note varchar(200));")


def read(count, declared=True):
    return {"type": "csv-input", "path": str(rig.orders(count)), "columns": rig.TYPES if declared else {}}


def files(count):
    """The commands of the workloads that go from a file to a file."""
    return {
        "copy": rig.pipeline("copy", read(count), WRITE),
        "clean": rig.pipeline("clean", read(count), PAID, TOTAL, WRITE),
        "enrich": rig.pipeline(
            "enrich", {"id": "customers", "type": "csv-input", "path": str(rig.customers())}, read(count), PAID, TOTAL,
            {"type": "lookup", "in": "customers", "keys": "customer_id", "columns": ["country", "segment"]},
            {"type": "group", "by": ["country", "segment"], "columns": {"total": "sum(total)", "orders": "count(*)"}}, WRITE),
        "sort": rig.pipeline("sort", read(count), {"type": "sort", "by": ["sku", "order_id"]}, WRITE),
        "shuffle": rig.pipeline("shuffle", read(count), {"type": "sort", "by": ["sku", "customer_id"]}, WRITE),
    }


def load(count):
    return rig.pipeline("load", read(count), {"type": "table-output", "connection": "db", "table": "orders"})


def extract():
    return rig.pipeline("extract", {"type": "table-input", "connection": "db", "table": "orders"}, WRITE)


def loop(count):
    """A job of so many one-row pipelines."""
    steps = [{"id": "one", "type": "generate", "count": 1}, {"id": "stamp", "type": "compute", "columns": {"at": "${at}"}},
             {"id": "show", "type": "log", "header": False}]
    hours = {"type": "dates", "from": f"-{count - 1} hours", "to": "0 hours", "every": "1 hour", "variables": {"at": {}}}
    return {"tasks": [{"id": "each", "type": "pipeline", "loop": hours, "steps": steps}]}
