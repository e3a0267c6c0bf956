"""The link from a public function to the plain algorithm that the lessons teach."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

Public = TypeVar("Public", bound=Callable[..., Any])


def checked_form_of(plain: Callable[..., Any]) -> Callable[[Public], Public]:
    """`inspect.getsource` and `watch` reach `plain`. Help still shows the public function."""

    def link(public: Public) -> Public:
        signature = inspect.signature(public)
        vars(public).update(__signature__=signature, __wrapped__=plain, __plain__=True)
        return public

    return link
