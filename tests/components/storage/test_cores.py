"""Sharing work among threads."""

import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import components.storage.cores
from components.errors import BadInput
from components.storage.cores import Shares, allowed_cores


@given(st.integers(1, 16), st.integers(0, 100))
def test_shares_cover_every_row_once_and_come_back_in_order(cores, count, rows):
    cores(count)
    shares = Shares(1, rows)
    parts = list(shares.map(lambda part: list(range(rows))[part], shares.cut(rows)))
    assert [row for part in parts for row in part] == list(range(rows))
    assert all(parts) or not rows


def test_a_small_job_stays_whole_and_a_large_one_gets_a_few_shares_to_spare(monkeypatch):
    monkeypatch.setattr(components.storage.cores, "threads", lambda: 2)
    assert [Shares(work, 1000).count for work in (0, 599, 600, 900, 1e9)] == [1, 1, 2, 3, 6]


def test_two_parts_run_at_once(cores):
    cores(2)
    meeting = threading.Barrier(2, timeout=60)
    assert sorted(Shares(1, 2).map(lambda _: meeting.wait(), range(2))) == [0, 1]


def test_the_caller_does_it_all_while_the_helpers_are_busy(cores):
    cores(2)
    free = threading.Event()
    for _ in range(components.storage.cores.MOST):
        components.storage.cores._helpers(1).submit(free.wait, 60)
    try:
        assert set(Shares(1, 6).map(lambda _: threading.get_ident(), range(6))) == {threading.get_ident()}
    finally:
        free.set()


@pytest.mark.parametrize("faulty", range(4))
def test_a_failure_in_any_part_reaches_the_caller(cores, faulty):
    cores(2)
    with pytest.raises(ZeroDivisionError):
        Shares(1, 4).each(lambda part: 1 / (part - faulty), range(4))


def test_no_helper_works_on_after_an_interruption(cores):
    cores(2)
    begun, release, finished = threading.Event(), threading.Event(), []

    def parts():
        yield 0
        begun.wait(60)
        threading.Timer(0.05, release.set).start()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Shares(1, 2) as shares:
        shares.each(lambda part: (begun.set(), release.wait(60), finished.append(part)), parts())
    assert finished == [0]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_gets_helpers_of_its_own(cores):
    cores(2)
    components.storage.cores._helpers(1)
    if not (child := os.fork()):
        os._exit(components.storage.cores._helpers.cache_info().currsize)
    assert os.waitpid(child, 0)[1] == 0


def test_the_environment_sets_the_number(monkeypatch):
    monkeypatch.setenv("FORMICARY_THREADS", "3")
    assert allowed_cores.__wrapped__() == 3


@pytest.mark.parametrize("text", ["0", "-1", "17", "two", "1.5"])
def test_a_bad_number_is_refused_with_the_remedy(monkeypatch, text):
    monkeypatch.setenv("FORMICARY_THREADS", text)
    with pytest.raises(BadInput, match=r"FORMICARY_THREADS=.*from 1 to 16"):
        allowed_cores.__wrapped__()
