"""Ladle beside the least that the same work can take, and beside other engines."""
import csv
import decimal
import json
import re
import subprocess

import rig
import workloads

DUCKDB = "org.duckdb:duckdb_jdbc:" + re.search("<duckdb.version>(.*?)<", (rig.HERE.parent / "pom.xml").read_text())[1]


def jars(name, *coordinates):
    """The class path of some Maven artifacts."""
    folder = rig.WORK / "peers" / name
    if not (folder / "jars").exists():
        folder.mkdir(parents=True, exist_ok=True)
        listed = "".join("<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>".format(*each.split(":"))
                         for each in coordinates)
        (folder / "pom.xml").write_text(f"<project><modelVersion>4.0.0</modelVersion><groupId>peer</groupId><artifactId>{name}</artifactId>"
                                        f"<version>0</version><dependencies>{listed}</dependencies></project>")
        subprocess.run(["mvn", "-B", "-q", "dependency:build-classpath", "-Dmdep.outputFile=jars"], cwd=folder, check=True)
    return (folder / "jars").read_text()


def program(name, class_path):
    classes = rig.WORK / "peers" / "classes"
    subprocess.run(["javac", "-proc:none", "-cp", class_path, "-d", classes, rig.HERE / f"{name}.java"], check=True)
    return ["java", "-XX:+UseParallelGC", "-cp", f"{classes}:{class_path}", name]


def duckdb(statement):
    return [*program("BareDuckDb", jars("duckdb", DUCKDB)), statement]


def queries(count):
    types = {name: kind.replace("integer", "bigint") for name, kind in rig.TYPES.items()}
    orders = f"from read_csv('{rig.orders(count)}', header = true, auto_detect = false, columns = {types})"
    paid = f"select *, quantity * unit_price as total {orders} where status = 'paid'"
    return {"copy": orders, "clean": paid, "sort": f"{orders} order by sku, order_id", "shuffle": f"{orders} order by sku, customer_id",
            "enrich": f"select country, segment, sum(total) as total, count(*) as orders from ({paid}) left join '{rig.customers()}' using (customer_id) group by all"}


def embulk(count):
    versions = {"input-file": "0.11.1", "parser-csv": "0.11.6", "output-file": "0.11.1", "formatter-csv": "0.11.2"}
    repository = jars("embulk-plugins", *(f"org.embulk:embulk-{name}:{version}" for name, version in versions.items())).split("/org/embulk/")[0]
    core = jars("embulk", "org.embulk:embulk-core:0.11.4", "org.embulk:embulk-deps:0.11.4", "org.embulk:embulk-spi:0.11", "ch.qos.logback:logback-classic:1.3.14")

    def plugin(name, **options):
        return {"type": {"source": "maven", "group": "org.embulk", "name": name.split("-")[1], "version": versions[name]}, **options}

    columns = [{"name": name, "type": "long" if kind == "integer" else "string"} for name, kind in rig.TYPES.items()]
    parser = plugin("parser-csv", newline="LF", escape='"', skip_header_lines=1, stop_on_invalid_record=True, columns=columns)
    config = rig.WORK / "embulk.yml"
    config.write_text(json.dumps({
        "in": plugin("input-file", path_prefix=str(rig.orders(count)), parser=parser),
        "out": plugin("output-file", path_prefix=str(rig.OUT / "out"), file_ext="csv", formatter=plugin("formatter-csv", newline="LF"))}))
    return ["java", "-XX:+UseParallelGC", "-Xmx512m", "-cp", core, "org.embulk.cli.Main",
            f"-Xembulk_home={rig.WORK / 'peers'}", f"-Xm2_repo={repository}", "run", config]


def money_written():
    """The count of rows in the CSV output, and the sum of their money."""
    count, money = 0, 0
    for path in rig.OUT.glob("*.csv"):
        with open(path, newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                count, money = count + 1, money + decimal.Decimal(row.get("total") or row["unit_price"])
    return count, money


def rows_given():
    """The count of different lines, written or printed, that begin with a number and a separator."""
    with open(next(rig.OUT.glob("*.csv"), rig.OUT / "printed"), "rb") as file:
        return len({line for line in file if re.match(rb"\d+[|,\t]", line)})


def compare(options):
    count = 5_000_000
    for name, command in workloads.files(count).items():
        if options.only in name:
            others = {"DuckDB": duckdb(f"copy ({queries(count)[name]}) to '{rig.OUT}/out.csv'")} | ({"Embulk": embulk(count)} if name == "copy" else {})
            rig.report(name, rig.race({"Ladle": command} | others, options.runs, money_written))
    if options.only in "load extract":
        databases(1_000_000, options.runs)
    if options.only in "loop":
        hop = program("HopPipelines", jars("hop", "org.apache.hop:hop-core:2.10.0", "org.apache.hop:hop-engine:2.10.0"))
        rig.report("loop", rig.race({"Ladle": rig.ladle("loop", workloads.loop(1000)), "Hop": [*hop, "1000"]}, options.runs, rows_given))


def load_data(path):
    return (f"load data local infile '{path}' into table orders character set utf8mb4 "
            "fields terminated by ',' optionally enclosed by '\"' escaped by '' ignore 1 lines")


def databases(count, runs):
    with rig.mariadb() as client:
        rig.report("load", rig.race({"Ladle": workloads.load(count), "LOAD DATA": [*client, load_data(rig.orders(count))]}, runs,
                                    lambda: rig.ask(client, "select count(*), sum(quantity * unit_price), sum(crc32(note)) from orders"),
                                    lambda: rig.ask(client, workloads.TABLE)))
        rig.report("extract", rig.race({"Ladle": workloads.extract(), "client": [*client, "select * from orders"]}, runs, rows_given))


def start(options):
    one_row = rig.pipeline("one-row", {"type": "generate", "count": 1}, {"type": "compute", "columns": {"twice": "2 * n"}}, {"type": "log"})
    rig.report("start", rig.race({"Ladle": one_row, "JVM with DuckDB": duckdb("select 1")}, 3 * options.runs))
