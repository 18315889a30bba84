"""Jobs for tests of the worker."""

import os
import signal
import sys
import time

from workbench import clock
from workbench.checker.sequents import is_finite
from workbench.checker.terms import Var, app


def stuck(marker=None):
    yield os.getpid()
    if marker:
        with open(marker, "w") as stream:
            stream.write(str(os.getpid()))
    while True:
        time.sleep(1)


def dying():
    yield "bounds so far"
    os.kill(os.getpid(), signal.SIGKILL)


def reading():
    yield sys.stdin.read()


def pausing(seconds, then_stuck=False):
    with clock.paused():
        clock.announce("compiling")
        time.sleep(seconds)
    clock.check()
    yield from stuck() if then_stuck else ["answer"]


def noisy():
    print("a library talks", flush=True)
    yield "answer"


def caching(terms):
    """It fills a cache with sums, and yields how many entries that held before."""
    before = is_finite.cache_info().currsize
    for start in range(terms):
        is_finite(app("+", Var("x"), *range(start, start + 500)))
    yield before
