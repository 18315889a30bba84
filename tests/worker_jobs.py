"""Jobs for tests of the worker."""

import os
import signal
import sys
import time

from workbench import clock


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
