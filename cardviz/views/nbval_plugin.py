"""A pytest plugin: nbval compares a chart's words but not its drawing, as it does for a PNG.

The drawing changes from one matplotlib release to the next.
"""

from typing import Any

_CHART_DRAWING = r'(class="cardviz-chart"><img [^>]*src=")[^"]*'


def pytest_collectstart(collector: Any) -> None:
    if hasattr(collector, "sanitize_patterns"):
        collector.sanitize_patterns[_CHART_DRAWING] = r"\1"
