import os

import pytest
from hypothesis import HealthCheck, settings

from workbench.checker import clock
from workbench.queries.answering import answer
from workbench.queries.verification import replayed
from workbench.results import certificates

# A method that breaks must fail its test, and not just leave a note.
os.environ.setdefault("WORKBENCH_DEBUG", "1")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def ask(tmp_path):
    """The last result in this process, once its certificate has been replayed."""

    def asked(text):
        with clock.limit(300):
            *_, result = answer(text, [text])
        if result.steps:
            result.save_certificate(path := tmp_path / "certificate.json")
            replayed(certificates.load(path))
        return result

    return asked
