import gc
import os
import secrets

import duckdb
import postgres
import pytest
from helpers import ENGINES, ORDERS, public
from hypothesis import HealthCheck, Phase, settings

# The kernel then raises an error for any index outside its array.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

gc.set_threshold(200_000)  # as the command line does

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=12,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # a smaller seed is no simpler example
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=300)
settings.load_profile("seeded")


@pytest.fixture
def con():
    config = {"autoinstall_known_extensions": False, "memory_limit": "4GB"}
    with duckdb.connect(config=config) as connection:
        yield connection


@pytest.fixture(params=ENGINES, scope="session")
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def retail():
    """A connection with Online Retail as the table `lines`, for tests that are not about reading."""
    path = str(public("retail/online_retail.csv.gz"))
    with duckdb.connect() as connection:
        connection.read_csv(path, dtype={"InvoiceNo": "VARCHAR"}).create("lines")
        yield connection


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def pg_host():
    if not postgres.programs():
        pytest.skip("PostgreSQL is not installed")
    with postgres.server() as address:
        yield address


@pytest.fixture
def pg(pg_host, con, monkeypatch, tmp_path):
    monkeypatch.delenv("PGPASSWORD", raising=False)
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))
    postgres.Server(pg_host, "postgres").run(
        f"CREATE DATABASE {(name := 'd' + secrets.token_hex(4))}"
    )
    (server := postgres.Server(pg_host, name)).load(con.read_csv(str(ORDERS)))
    return server
