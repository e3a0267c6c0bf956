import pytest


def one_unless_thorough(cases, always):
    """Parameters, of which all but one are left to a thorough run."""
    assert always in cases
    return [
        case if case == always else pytest.param(case, marks=pytest.mark.thorough) for case in cases
    ]
