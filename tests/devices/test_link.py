import asyncio
import logging
import ssl
import subprocess
import tracemalloc

import pytest

from housecall_devices import limits
from housecall_devices.link import Link
from housecall_devices.orders import Message
from housecall_devices.settings import BrokerSettings
from tests.support.mosquitto import Mosquitto, Spy
from tests.support.processes import eventually, free_port


def link_to(broker, will=None, **settings):
    return Link(BrokerSettings(address=broker.address, **settings), "under-test", will)


async def test_flush_waits_for_retained_messages_and_those_they_lead_to(broker, spy):
    spy.publish("first", "second", retain=True)
    spy.publish("second", "end", retain=True)
    seen = []
    async with link_to(broker) as link:
        link.subscribe("first", lambda message: link.subscribe(message.payload.decode(), seen.append))
        assert await link.wait_connected(30)
        assert await link.flush(30)
    assert [(message.payload, message.retained) for message in seen] == [(b"end", True)]


async def test_a_broker_that_starts_late_is_found_and_its_absence_logged_once(tmp_path, caplog):
    broker = Mosquitto(tmp_path)
    async with link_to(broker) as link:
        assert not await link.wait_connected(None)
        assert link.problem == "unreachable"
        assert not link.publish(Message("lamp/set", "ON"))
        await asyncio.sleep(0.7)  # time for further attempts
        with broker:
            await eventually(lambda: link.connected)
            await eventually(lambda: link.problem is None)
            assert caplog.text.count("Cannot reach") == 1


async def test_a_wrong_password_is_named_but_never_shown(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    passwords = tmp_path / "passwords"
    maker = await asyncio.create_subprocess_exec("mosquitto_passwd", "-c", "-b", passwords, "home", " right one")
    assert await maker.wait() == 0
    with Mosquitto(tmp_path, f"password_file {passwords}") as broker:
        async with link_to(broker, username="home", password="s3cret-word") as link:
            assert not await link.wait_connected(30)
            assert link.problem == "refused_login"
        async with link_to(broker, username="home", password=" right one") as link:
            assert await link.wait_connected(30)
    assert "refused the login" in caplog.text
    assert "s3cret" not in caplog.text


@pytest.fixture
def tls_broker(tmp_path):
    certificate, key = tmp_path / "broker.crt", tmp_path / "broker.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=broker"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    with Mosquitto(tmp_path, f"allow_anonymous true\ncertfile {certificate}\nkeyfile {key}") as broker:
        yield broker, certificate


async def test_tls_carries_messages_and_refuses_an_unknown_certificate(tls_broker):
    broker, certificate = tls_broker
    seen = []
    async with link_to(broker, ca_file=certificate) as link:
        link.subscribe("t/#", seen.append)
        assert await link.wait_connected(30) and await link.flush(30)
        payloads = ["x" * 3_000_000, *map(str, range(300))]
        assert all(link.publish(Message("t/a", payload)) for payload in payloads)
        await eventually(lambda: len(seen) == len(payloads))
        assert [message.payload.decode() for message in seen] == payloads
    async with link_to(broker, tls=True) as link:
        assert not await link.wait_connected(30)
        assert link.problem == "tls"


async def test_a_home_made_authority_is_trusted_under_the_strict_default_of_newer_pythons(tmp_path, monkeypatch):
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    (tmp_path / "names").write_text("subjectAltName=IP:127.0.0.1")
    for command in (
        f"req -x509 {key} -subj /CN=home -keyout ca.key -out ca.crt",
        f"req -new {key} -subj /CN=broker -keyout b.key -out b.csr",
        "x509 -req -in b.csr -CA ca.crt -CAkey ca.key -CAcreateserial -extfile names -out b.crt",
    ):
        await asyncio.to_thread(subprocess.run, ["openssl", *command.split()], cwd=tmp_path, check=True)
    usual = ssl.create_default_context

    def strict(**options):
        context = usual(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    with Mosquitto(tmp_path, f"allow_anonymous true\ncertfile {tmp_path}/b.crt\nkeyfile {tmp_path}/b.key") as broker:
        async with link_to(broker, ca_file=tmp_path / "ca.crt") as link:
            assert await link.wait_connected(30), link.fault


async def test_flush_works_where_the_acl_allows_no_topic_of_ours(tmp_path):
    (tmp_path / "acl").write_text("topic readwrite lamps/#\n")
    with Mosquitto(tmp_path, f"allow_anonymous true\nacl_file {tmp_path / 'acl'}") as broker:
        async with link_to(broker) as link:
            assert await link.wait_connected(30) and await link.flush(30)


async def test_a_server_that_is_no_broker_counts_as_unreachable():
    async def serve(_reader, writer):
        writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n" * 20)
        writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", port := free_port())
    async with server, Link(BrokerSettings(address=f"127.0.0.1:{port}"), "under-test") as link:
        assert not await link.wait_connected(30)
        assert link.problem == "unreachable"


async def test_the_will_is_sent_for_a_lost_link_but_not_for_a_clean_exit(broker, spy):
    async with link_to(broker, will=Message("status", "offline")) as link:
        assert await link.wait_connected(30)
        link.publish(Message("last", "words"))
    spy.wait_for("last")
    assert spy.payloads("status") == []
    async with link_to(broker, will=Message("status", "offline")) as link:
        assert await link.wait_connected(30)
        async with link_to(broker):  # the same client id, so the first is cut off
            await eventually(lambda: spy.payloads("status"))


async def test_a_handler_that_raises_costs_one_line(broker, spy, caplog):
    seen = []
    async with link_to(broker) as link:
        link.subscribe("a/+", lambda _: 1 / 0)
        link.subscribe("a/+", seen.append)
        assert await link.wait_connected(30) and await link.flush(30)
        spy.publish("a/b", "x")
        await eventually(lambda: seen)
        assert len(caplog.records) == 1


async def test_an_oversized_message_is_dropped_without_being_held(broker, caplog, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 2**20)
    sender, seen = Spy(broker.port), []
    sender.client.unsubscribe("#")
    sender.publish("big/one", b"x" * 20_000_000, retain=True)
    sender.publish("big/two", "small", retain=True)
    sender.close()
    async with link_to(broker) as link:
        assert await link.wait_connected(30)
        tracemalloc.start()
        link.subscribe("big/+", seen.append)
        assert await link.flush(30)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert [message.payload for message in seen] == [b"small"]
    assert peak < 4 * 2**20
    assert "big/one" in caplog.text


async def test_a_message_behind_a_backlog_is_as_old_as_the_backlog(broker, spy):
    seen = []
    async with Link(BrokerSettings(address=broker.address), "under-test") as link:
        link.subscribe("flood", seen.append)
        await eventually(lambda: link.connected)
        assert await link.flush(30)
        for _ in range(250):
            spy.client.publish("flood", "x")
        spy.wait_for("flood", 250)  # the loop stands still meanwhile
        await eventually(lambda: len(seen) == 250)
        assert await link.flush(30)
        spy.publish("flood", "later")
        await eventually(lambda: len(seen) == 251)
    assert seen[0].arrived == seen[200].arrived < seen[250].arrived


async def test_a_cancellation_at_the_moment_of_connecting_is_not_lost(broker):
    for passes in range(4):
        async with link_to(broker) as link:
            waiting = asyncio.create_task(link.wait_connected(30))
            await link.wait_connected(None)
            for _ in range(passes):
                await asyncio.sleep(0)
            was_in_time = waiting.cancel()
            await asyncio.wait([waiting])
            assert waiting.cancelled() == was_in_time
