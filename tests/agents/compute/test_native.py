import pytest
from numba import config

from blendsmith.agents.compute.native import native


def double(number):
    return 2 * number


@pytest.fixture(autouse=True)
def no_chosen_cache(monkeypatch):
    monkeypatch.setattr(config, "CACHE_DIR", "")


def test_the_cache_is_in_the_users_folder_and_their_own_functions_are_not_affected(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    assert native(double)(2) == 4
    assert list(tmp_path.rglob("*.nbc"))
    assert not config.CACHE_LOCATOR_CLASSES


def test_it_compiles_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setenv("HOME", str(tmp_path / "file"))
    assert native(double)(2) == 4
