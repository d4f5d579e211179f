import pytest

from blendsmith.agents.training.hardware import using_threads


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Threads only wait for each other on tensors this small, and for long when tests run side by side."""
    with using_threads(1):
        yield
