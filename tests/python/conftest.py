import pandas as pd
import pytest
from runs import subject


@pytest.fixture(scope="session")
def command(conspect):
    """The program, under a name that leaves `conspect` to the package."""
    return conspect


@pytest.fixture(scope="session")
def texts():
    return subject("food") + subject("login") + subject("parking")


@pytest.fixture(scope="session")
def feedback(example):
    return pd.read_csv(example, keep_default_na=False, na_values=[""])
