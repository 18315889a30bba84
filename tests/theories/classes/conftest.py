import json

import pytest

from workbench import clock
from workbench.queries.answering import answer
from workbench.queries.verification import replayed


@pytest.fixture(scope="session")
def ask():
    """The last result, from this process. With `seconds`, the last one that comes in that time."""

    def run(text, seconds=None):
        results = []
        with clock.limit(300), clock.attempt(seconds or 300):
            results.extend(answer(text, [text]))
        return results[-1]

    return run


@pytest.fixture
def certified(ask, tmp_path):
    """The result, once its certificate has been saved and replayed."""

    def run(text):
        result = ask(text)
        assert result.status in ("exact", "bounded", "proved", "refuted"), result.reason
        result.save_certificate(path := tmp_path / "certificate.json")
        assert replayed(json.loads(path.read_text()))
        return result

    return run
