"""Throw-away servers for the tests and the benchmarks. All listen on loopback only."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path


def require(server, *found):
    """Skip a test whose server or driver is not installed, or fail it where they all should be."""
    import pytest

    if not all(found):
        stop = pytest.fail if os.environ.get("SQLMINER_REQUIRE_SERVERS") else pytest.skip
        stop(f"{server} or its Python driver is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def postgres_programs():
    """The folder of initdb, which Debian keeps off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


@contextmanager
def postgres_server(*settings):
    """Yields the superuser's URL, without a database. Its collation does not sort by code point."""
    programs, port, password = postgres_programs(), free_port(), secrets.token_hex(8)
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root

    with tempfile.TemporaryDirectory() as folder:

        def call(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL, timeout=120)

        Path(folder, "password").write_text(password)
        if user:
            shutil.chown(folder, user)
        login = ["--username=admin", "--auth=scram-sha-256", "--pwfile=password"]
        language = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=de"]
        call("initdb", "--no-sync", *login, *language)
        settings = [f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=", *settings]
        call("pg_ctl", "start", "--log=log", "-o", " ".join(f"-c {setting}" for setting in settings))
        try:
            yield f"postgresql://admin:{password}@127.0.0.1:{port}"
        finally:
            call("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def spark_session(master="local[2]", connect_port=None, memory=None):
    """Yields a classic session. With a port, its driver serves Spark Connect too.

    Unless it is given memory, it is set up for many tiny jobs.
    """
    import pyspark
    from pyspark.sql import SparkSession

    os.environ |= {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
        "SPARK_HOME": pyspark.__path__[0],
        "SPARK_SCALA_VERSION": "2.13",
        "PYSPARK_PYTHON": sys.executable,
    }
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": memory or "2g",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",
            "spark.local.dir": f"{folder}/local",
            "spark.sql.warehouse.dir": f"{folder}/warehouse",
        }
        if not memory:
            quick = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m -XX:+UseSerialGC -Xmn600m"
            settings |= {
                "spark.driver.extraJavaOptions": quick,
                "spark.executor.extraJavaOptions": quick,
                "spark.buffer.pageSize": "256k",
                "spark.sql.shuffle.partitions": "3",
                "spark.sql.artifact.isolation.enabled": "false",
            }
        if connect_port:
            settings |= {
                "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
                "spark.connect.grpc.binding.address": "127.0.0.1",
                "spark.connect.grpc.binding.port": str(connect_port),
            }
        spark = SparkSession.builder.master(master).config(map=settings).getOrCreate()
        try:
            yield spark
        finally:
            spark.stop()
