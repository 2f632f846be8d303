import pytest
from hypothesis import settings
from photos import example

import tongue_demo

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def analyzer():
    return tongue_demo.Analyzer()


@pytest.fixture(scope="session")
def clean(analyzer):
    return analyzer.analyze(example("fissures"))
