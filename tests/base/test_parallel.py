"""Batches, and the ordered parallel map."""

import threading
import time

import pytest

from mwe_align.base.parallel import Workers, in_batches, look_ahead


def counting(read, count):
    for number in range(count):
        read.append(number)
        yield number


@pytest.mark.parametrize(
    ("size", "batches"),
    [(0, [["ab"], [""], ["cd"], ["e"]]), (3, [["ab", "", "cd"], ["e"]]), (5, [["ab", "", "cd", "e"]])],
)
def test_a_batch_ends_when_it_is_full(size, batches):
    assert list(in_batches(["ab", "", "cd", "e"], len, size)) == batches
    assert not list(in_batches([], len, size))


@pytest.mark.parametrize("ahead", [2, lambda: 2])
def test_only_so_many_items_are_taken_ahead(ahead):
    read = []
    seen = [(item, len(read)) for item in look_ahead(counting(read, 5), ahead)]
    assert seen == [(0, 3), (1, 4), (2, 5), (3, 5), (4, 5)]


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_results_and_reading_keep_their_order_on_any_number_of_threads(jobs):
    def slow_at_first(number):
        time.sleep(0.02 * (number == 0))
        return -number

    read = []
    seen = [(result, len(read)) for result in Workers(jobs).run(slow_at_first, counting(read, 4), ahead=1)]
    assert seen == [(0, 2), (-1, 3), (-2, 4), (-3, 4)]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_waits_its_turn(jobs):
    results = Workers(jobs).map(lambda number: 6 // number, [3, 2, 0, 1], "dividing")
    assert [next(results), next(results)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_prefetching_reads_on_another_thread_and_keeps_empty_items():
    readers = set()

    def items():
        for item in None, [], 3:
            readers.add(threading.get_ident())
            yield item

    assert list(Workers(2).prefetch(items())) == [None, [], 3]
    assert len(readers) == 1 and threading.get_ident() not in readers
