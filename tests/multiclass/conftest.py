import pytest

from workbench import clock
from workbench.core import certificates
from workbench.queries.answering import answer
from workbench.verify import replayed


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
