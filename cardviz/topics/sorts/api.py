"""The public, checked form of the sorts."""

from cardviz.topics.patience.api import public_sort
from cardviz.topics.sorts import plain as sorts

quicksort = public_sort(sorts.quicksort, "splitting each pile around its middle card")


mergesort = public_sort(sorts.mergesort, "merging runs of 1, 2, 4, ... cards")


insertion_sort = public_sort(sorts.insertion_sort, "sliding each card into place")


selection_sort = public_sort(sorts.selection_sort, "picking out the smallest card each time")
