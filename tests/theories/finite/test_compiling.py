import numba
import numpy as np
import pytest

from workbench import clock
from workbench.theories.finite.procedures import compiling


def kernel(stop, found, roots, concepts, holders, goal):
    return 2 * goal


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Run the kernel as a new process would, and say whether it was compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def run():
        told, words = [], np.zeros(1, np.int64)
        monkeypatch.setattr(clock, "announce", told.append)
        assert compiling.compiled.__wrapped__(kernel)(*[words] * 3, *[(words,) * 3] * 2, 21) == 42
        return bool(told)

    return run


def flipped(content):
    middle = len(content) // 4
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [("nbi", lambda _: b""), ("nbi", lambda _: b"junk"), ("nbc", lambda old: old[:99]), ("nbc", flipped)],
)
def test_a_damaged_cache_is_replaced(suffix, damage, compiles, tmp_path):
    assert compiles() and not compiles()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert compiles() and not compiles()


def test_a_cache_that_can_be_neither_read_nor_replaced_is_left_aside(compiles, tmp_path):
    assert compiles()
    (file,) = tmp_path.rglob("*.nbi")
    file.unlink()
    file.mkdir()
    assert compiles()


def test_kernels_compile_where_no_cache_can_be_written(compiles, monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert compiles()
