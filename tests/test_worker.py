import threading

import pytest

from housecall.worker import Worker


async def test_work_runs_in_order_and_its_errors_come_back():
    worker, done = Worker("test"), []
    worker.submit(lambda: done.append(1))
    assert await worker.run(lambda: [*done, 2]) == [1, 2]
    with pytest.raises(ZeroDivisionError):
        await worker.run(lambda: 1 / 0)
    worker.close()


async def test_a_hung_thread_is_abandoned_but_only_so_many_times():
    worker, release = Worker("hanging"), threading.Event()
    with pytest.raises(TimeoutError):
        await worker.run(release.wait, 0.01)
    assert await worker.run(lambda: "served", 30) == "served"

    for _ in range(10):
        with pytest.raises(TimeoutError):
            await worker.run(release.wait, 0.01)
    assert sum(thread.name == "hanging" for thread in threading.enumerate()) <= 4
    release.set()
    assert await worker.run(lambda: "served", 30) == "served"
    worker.close()
