"""Faults to force on a real daemon: a network that drops everything, and a process that stands still."""

import signal
import socket
import threading
import time
from contextlib import contextmanager, suppress


class Cable:
    """A proxy to a port of loopback. While `unplugged`, it passes nothing on, not even that one end has hung up."""

    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._plugged_in, self._flowing = threading.Event(), threading.Event()
        self._plugged_in.set()
        self._flowing.set()
        self._is_cut, self._open = False, set()

    @contextmanager
    def cut(self):
        """Both ends are hung up on, as is whoever connects meanwhile."""
        self._is_cut = True
        for end in list(self._open):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        try:
            yield
        finally:
            self._is_cut = False

    @contextmanager
    def unplugged(self):
        self._plugged_in.clear()
        try:
            yield
        finally:
            self._plugged_in.set()

    @contextmanager
    def stalled(self):
        """What is sent meanwhile arrives afterwards, all at once."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=[self._listener.accept()[0]], daemon=True).start()

    def _serve(self, near):
        self._open.add(near)
        with suppress(OSError), near, socket.create_connection(("127.0.0.1", self._port)) as far:
            if not self._is_cut:
                back = threading.Thread(target=self._pump, args=(far, near), daemon=True)
                back.start()
                self._pump(near, far)
                back.join()
        self._open.remove(near)

    def _pump(self, source, sink):
        is_whole = True  # TCP never delivers what follows a gap
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                self._flowing.wait()
                if is_whole := is_whole and self._plugged_in.is_set():
                    sink.sendall(data)
        self._plugged_in.wait()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


@contextmanager
def frozen(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


@contextmanager
def ten_times_slower(process):
    over = threading.Event()

    def throttle():
        while not over.is_set():
            with frozen(process):
                time.sleep(0.09)
            time.sleep(0.01)

    (thread := threading.Thread(target=throttle, daemon=True)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def latest(spy, topic):
    return (spy.payloads(topic) or [None])[-1]
