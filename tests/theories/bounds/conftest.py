import pytest

from workbench.checker import clock
from workbench.queries import verification
from workbench.queries.answering import answer
from workbench.results import certificates


def _ask(text, hints=None):
    with clock.limit(120):
        *_, result = answer(text, [text], hints)
    return result


@pytest.fixture(scope="session")
def ask():
    """Answers in this process, so that proved lemmas are shared between tests."""
    return _ask


@pytest.fixture
def replays(tmp_path):
    def replayed(result):
        result.save_certificate(path := tmp_path / "certificate.json")
        return bool(verification.replayed(certificates.load(path)))

    return replayed
