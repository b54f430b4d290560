"""Throw-away servers for the tests and the benchmarks. All listen on loopback only."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

_SERVER_USER = "nobody" if os.geteuid() == 0 else None  # the servers refuse to run as root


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

    with tempfile.TemporaryDirectory() as folder:

        def call(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(
                command, user=_SERVER_USER, cwd=folder, check=True, stdout=subprocess.DEVNULL, timeout=120
            )

        Path(folder, "password").write_text(password)
        if _SERVER_USER:
            shutil.chown(folder, _SERVER_USER)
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
def pooler(url):
    """Yields the URL of a PgBouncer in transaction mode in front of that database."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    require("PgBouncer", program)
    server, port = urlsplit(url), free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={server.port} user={server.username} "
            f"password={server.password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = "
            f"{port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
        )
        with _running([program, "pgbouncer.ini"], folder, port):
            yield url.replace(f":{server.port}/", f":{port}/")


@contextmanager
def mariadb_server():
    """Yields a URL without a database, of a user who may do everything."""
    program = shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")
    require("MariaDB", program)
    port, password = free_port(), secrets.token_hex(8)
    with tempfile.TemporaryDirectory() as folder:
        if _SERVER_USER:
            shutil.chown(folder, _SERVER_USER)
        place = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M"]
        subprocess.run(
            ["mariadb-install-db", *place], user=_SERVER_USER, cwd=folder, check=True, capture_output=True
        )
        Path(folder, "user.sql").write_text(
            f"GRANT ALL ON *.* TO admin@'127.0.0.1' IDENTIFIED BY '{password}' WITH GRANT OPTION;"
        )
        listening = [
            f"--port={port}",
            "--bind-address=127.0.0.1",
            f"--socket={folder}/socket",
            "--skip-name-resolve",
        ]
        with _running([program, *place, *listening, f"--init-file={folder}/user.sql"], folder, port):
            yield f"mysql://admin:{password}@127.0.0.1:{port}"


@contextmanager
def _running(command, folder, port):
    """Runs a server in that folder, once it listens."""
    if _SERVER_USER:
        shutil.chown(folder, _SERVER_USER)
    with subprocess.Popen(command, user=_SERVER_USER, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield
        finally:
            process.kill()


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
