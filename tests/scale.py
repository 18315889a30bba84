"""WORKBENCH_TEST_SCALE multiplies the number of cases in the differential tests."""

import os


def cases(usual):
    return max(1, round(usual * float(os.environ.get("WORKBENCH_TEST_SCALE", "1"))))
