import gc
import itertools

from workbench import clock


def test_a_full_collection_of_garbage_is_not_work(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(clock.time, "process_time", lambda: next(ticks))
    monkeypatch.setattr(clock._collections, "seconds", 0.0)
    before = clock.work()
    gc.collect()
    # Each reading takes a second: of the three since, one lay inside the collection.
    assert clock.work() - before == 2
