"""Jobs for tests of the worker."""

import os
import signal
import time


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


def noisy():
    print("a library talks", flush=True)
    yield "answer"
