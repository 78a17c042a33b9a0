import pytest

from tests.pdf.press import Press


@pytest.fixture
def press():
    return Press()
