"""A PostgreSQL server of its own, in a temporary folder, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from adbc_driver_postgresql import dbapi

PASSWORD = "s3cr3t-w0rd"


def programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(path).parent for path in found if path), None)


@contextmanager
def server():
    """Yields host:port. The user `owner` may do anything."""
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [programs() / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, capture_output=True)

        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        run(
            "initdb",
            "-U",
            "owner",
            "--pwfile",
            "password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-sync",
        )
        run("pg_ctl", "start", "-w", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k ''")
        try:
            yield f"127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


class Server:
    def __init__(self, host, database):
        self.bare = f"postgresql://owner@{host}/{database}"
        self.url = self.bare.replace("@", f":{PASSWORD}@")

    def run(self, *statements):
        with dbapi.connect(self.url, autocommit=True) as con, con.cursor() as cursor:
            for statement in statements:
                cursor.executescript(statement)

    def rows(self, query):
        with dbapi.connect(self.url) as con, con.cursor() as cursor:
            return cursor.execute(query).fetchall()

    def load(self, rows):
        with dbapi.connect(self.url, autocommit=True) as con, con.cursor() as cursor:
            cursor.adbc_ingest("lines", rows.arrow(), "replace")
