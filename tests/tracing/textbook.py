"""Algorithms that cardviz doesn't ship, as a textbook or a learner writes them."""

import heapq
from collections import deque
from functools import cache, wraps

EIGHT = [5, 2, 7, 1, 8, 3, 6, 4]
ODD = [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21]


def binary_search(a, target):
    lo, hi = 0, len(a) - 1
    while lo <= hi:
        mid = (lo + hi) // 2
        if a[mid] == target:
            return mid
        if a[mid] < target:
            lo = mid + 1
        else:
            hi = mid - 1
    return -1


def partition(a, lo, hi):
    pivot = a[hi]
    i = lo - 1
    for j in range(lo, hi):
        if a[j] <= pivot:
            i += 1
            a[i], a[j] = a[j], a[i]
    a[i + 1], a[hi] = a[hi], a[i + 1]
    return i + 1


def lomuto(a, lo, hi):
    if lo < hi:
        p = partition(a, lo, hi)
        lomuto(a, lo, p - 1)
        lomuto(a, p + 1, hi)


def bubble(a):
    n = len(a)
    for i in range(n):
        for j in range(n - 1 - i):
            if a[j] > a[j + 1]:
                a[j], a[j + 1] = a[j + 1], a[j]
    return a


def merge(left, right):
    out, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            out.append(left[i])
            i += 1
        else:
            out.append(right[j])
            j += 1
    return out + left[i:] + right[j:]


def mergesort(a):
    if len(a) < 2:
        return a
    mid = len(a) // 2
    return merge(mergesort(a[:mid]), mergesort(a[mid:]))


def mergesort_in_place(a):
    if len(a) > 1:
        mid = len(a) // 2
        left, right = a[:mid], a[mid:]
        mergesort_in_place(left)
        mergesort_in_place(right)
        i = j = 0
        for k in range(len(a)):
            if j == len(right) or (i < len(left) and left[i] <= right[j]):
                a[k] = left[i]
                i += 1
            else:
                a[k] = right[j]
                j += 1


def insertion(a):
    for i in range(1, len(a)):
        key = a[i]
        j = i - 1
        while j >= 0 and a[j] > key:
            a[j + 1] = a[j]
            j -= 1
        a[j + 1] = key
    return a


def swap(a, i, j):
    kept = a[i]
    a[i] = a[j]
    a[j] = kept


def selection(a):
    for i in range(len(a) - 1):
        best = i
        for j in range(i + 1, len(a)):
            if a[j] < a[best]:
                best = j
        swap(a, i, best)
    return a


def shell(a):
    gap = len(a) // 2
    while gap:
        for i in range(gap, len(a)):
            j = i
            while j >= gap and a[j - gap] > a[j]:
                a[j - gap], a[j] = a[j], a[j - gap]
                j -= gap
        gap //= 2
    return a


class Heap:
    def __init__(self, items):
        self.items = items

    def sift(self, root, end):
        while 2 * root + 1 < end:
            child = 2 * root + 1
            if child + 1 < end and self.items[child] < self.items[child + 1]:
                child += 1
            if self.items[root] >= self.items[child]:
                return
            self.items[root], self.items[child] = self.items[child], self.items[root]
            root = child


def heapsort(a):
    heap = Heap(a)
    for start in range(len(a) // 2 - 1, -1, -1):
        heap.sift(start, len(a))
    for end in range(len(a) - 1, 0, -1):
        a[0], a[end] = a[end], a[0]
        heap.sift(0, end)
    return a


def quick(a):
    if len(a) < 2:
        return a
    pivot, rest = a[0], a[1:]
    low = [x for x in rest if x < pivot]
    high = [x for x in rest if x >= pivot]
    return quick(low) + [pivot] + quick(high)


def radix(a):
    for unit in (1, 3):
        buckets = [[], [], []]
        for card in a:
            buckets[card // unit % 3].append(card)
        a = [card for bucket in buckets for card in bucket]
    return a


def pancake(a):
    for size in range(len(a), 1, -1):
        big = a.index(max(a[:size]))
        a[: big + 1] = a[: big + 1][::-1]
        a[:size] = a[:size][::-1]
    return a


def two_sum(a, target):
    left, right = 0, len(a) - 1
    while a[left] + a[right] != target:
        if a[left] + a[right] < target:
            left += 1
        else:
            right -= 1
    return left, right


def longest_rise(a):
    best = [1] * len(a)
    for i in range(len(a)):
        for j in range(i):
            if a[j] < a[i]:
                best[i] = max(best[i], best[j] + 1)
    return max(best)


def josephus(people):
    circle, out = deque(people), []
    while circle:
        circle.append(circle.popleft())
        out.append(circle.popleft())
    return out


def orders(a):
    found = []

    def fill(first):
        if first == len(a):
            found.append(a[:])
        for i in range(first, len(a)):
            a[first], a[i] = a[i], a[first]
            fill(first + 1)
            a[first], a[i] = a[i], a[first]

    fill(0)
    return found


def by_heapq(a):
    heap = []
    for card in a:
        heapq.heappush(heap, card)
    return [heapq.heappop(heap) for _ in a]


def logged(function):
    @wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


# fmt: off
def hoare_scan(a, pivot):
    i = 0
    while a[i] < pivot: i += 1  # noqa: E701
    names = {n: v for n, v in locals().items()}  # noqa: C416
    return (i,
            len(names) > 2)
# fmt: on


SORTS = [bubble, mergesort, insertion, selection, shell, heapsort, quick, radix, pancake, by_heapq]
RUNS = {sort.__name__: (sort, EIGHT) for sort in (*SORTS, mergesort_in_place)} | {
    "binary_search": (binary_search, ODD, 15),
    "lomuto": (lomuto, EIGHT, 0, 7),
    "two_sum": (two_sum, ODD[:7], 12),
    "longest_rise": (longest_rise, [3, 1, 4, 2, 5]),
    "josephus": (josephus, [1, 2, 3, 4, 5]),
    "orders": (orders, [1, 2, 3]),
    "fibonacci": (fibonacci, 5),
    "decorated": (logged(bubble), [3, 1, 2]),
    "hoare_scan": (hoare_scan, ODD, 6),
}
