from functools import partial

import pytest

from tests.shim.fakes import ADAPTERS, Shimmed


@pytest.fixture(params=ADAPTERS)
def shimmed(request):
    """Builds a scripted agent behind each adapter in turn."""
    return partial(Shimmed, request.param)
