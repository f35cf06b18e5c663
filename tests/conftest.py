import os

import duckdb
import pytest
from helpers import ENGINES
from hypothesis import HealthCheck, Phase, settings

# The kernel then raises an error for any index outside its array.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")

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


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write
