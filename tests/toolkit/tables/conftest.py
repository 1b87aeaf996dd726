import pytest

from helpers import read_table


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        path = tmp_path / "log.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode(saved_as))
        return read_table(path, **options)

    return read
