import numba
import pytest

from workbench import clock
from workbench.theories.finite.procedures.searches import compiling, native


def kernel(control, found, number):
    found[0] = 2 * number
    return 0


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """Run the kernel as a new process would, and say whether it was compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiling, "_jitted", compiling._jitted.__wrapped__)

    def run():
        entry, told = compiling.compiled.__wrapped__(kernel), []
        with monkeypatch.context() as patch:
            patch.setattr(compiling, "compiled", lambda _: entry)
            token = clock.listener.set(lambda kind, _: told.append(kind))
            try:
                assert native.first_success(native.Job(kernel, (21,), 1, 10**9, 1, "doubling"))[1][0] == 42
            finally:
                clock.listener.reset(token)
        assert len(entry.signatures) == 1
        if "announcement" in told:
            assert told[told.index("announcement") - 1 :][:3] == ["paused", "announcement", "resumed"]
        return "announcement" in told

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
