import pytest

from tests.schedules.household import Time


@pytest.fixture
def time(monkeypatch):
    return Time(monkeypatch)
