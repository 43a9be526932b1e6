"""Feeds the CSV scanner from Jazzer, and compares it with a plain statement of its rules."""
import subprocess

import peers
import rig


def fuzz(options):
    root = rig.HERE.parent
    subprocess.run(["mvn", "-B", "-q", "-Dquick", "test-compile"], cwd=root, check=True)
    libraries = f"{root}/target/quarkus-app/lib/main/*"
    class_path = ":".join([peers.jars("jazzer", "com.code-intelligence:jazzer:0.30.0"), f"{root}/target/test-classes", f"{root}/target/classes", libraries])
    subprocess.run(["java", "-cp", class_path, "com.code_intelligence.jazzer.Jazzer", "--target_class=dev.ladle.pipeline.format.csv.CsvScannerFuzzer",
                    "--instrumentation_includes=dev.ladle.**", "-max_len=400", f"-max_total_time={options.seconds}"], cwd=rig.WORK, check=True)
