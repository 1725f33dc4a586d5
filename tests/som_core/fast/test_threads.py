import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from som_core import Lattice, fit, fit_stages
from som_core.fast import parallel
from tests.som_core.maps import cloud

MAP = Lattice.rectangular(20, 20)


def trained(seed=0):
    return fit(cloud(20_000, 30), MAP, seed=seed).codebook.tobytes()


def blas_threads():
    return {library.get_num_threads() for library in parallel._blas()}


@pytest.fixture
def three_threads():
    if not blas_threads():
        pytest.skip("this BLAS has no thread setting")
    with threadpool_limits(3):
        yield


def test_the_seed_alone_decides_the_map():
    with threadpool_limits(1):
        alone = trained()
    with threadpool_limits(4):
        assert trained() == alone
    assert trained(seed=1) != alone


def test_parallel_calls_agree_and_put_the_blas_setting_back(three_threads):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(trained, [0] * 6)) == {trained()}
    assert blas_threads() == {3}


def test_blas_stays_at_one_thread_until_the_last_caller_leaves(three_threads):
    with parallel.one_blas_thread:
        fit(cloud(100))
        assert blas_threads() == {1}
    assert blas_threads() == {3}


def test_blas_is_free_between_stages_and_after_an_error(three_threads):
    stages = fit_stages(cloud(100))
    som = next(stages)
    assert blas_threads() == {3}
    with pytest.raises(ValueError, match="infinite"):
        som.winners(np.full((50_000, 3), np.inf))
    assert blas_threads() == {3}


def in_child():
    meeting = threading.Barrier(2, timeout=20)
    parallel.each(lambda _: meeting.wait(), [0, 1])
    return trained(), blas_threads()


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_process_forked_during_training_has_threads_of_its_own(three_threads):
    expected = trained()
    with parallel.one_blas_thread:
        pool = multiprocessing.get_context("fork").Pool(1)
    with pool:
        assert pool.apply_async(in_child).get(60) == (expected, {3})


def test_a_fresh_process_imports_little_and_gets_the_same_map():
    script = (
        "import sys, numpy, som_core\n"
        "assert not {'threadpoolctl', 'concurrent.futures'} & set(sys.modules)\n"
        "data = numpy.random.default_rng(0).random((20_000, 30))\n"
        "som = som_core.fit(data, som_core.Lattice.rectangular(20, 20))\n"
        "sys.stdout.buffer.write(som.codebook.tobytes())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]) == trained()


def test_one_thread_may_lower_the_blas_setting_and_another_restore_it(three_threads):
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as last:
        first.submit(parallel.one_blas_thread.__enter__).result()
        during = blas_threads()
        last.submit(parallel.one_blas_thread.__exit__).result()
        assert (during, blas_threads()) == ({1}, {3})
