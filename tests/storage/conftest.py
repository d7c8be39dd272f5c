import dask
import pytest


@pytest.fixture(autouse=True)
def small_blocks():
    """Keep Dask from joining the small blocks of these tests into one or two."""
    with dask.config.set({"array.chunk-size": "4KiB"}):
        yield
