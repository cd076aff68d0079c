"""What systemd's commands tell the doctor, so that no test depends on the machine's own service or clock."""

import grp
import os
import pwd
import shlex

import pytest

AUDIO = 29
NO_SYSTEMD = "System has not been booted with systemd as init system (PID 1). Can't operate."


class SystemFacts:
    def __init__(self, folder):
        self._folder = folder
        folder.mkdir()
        for program in ("systemctl", "loginctl", "timedatectl"):
            self.script(program, f"echo {shlex.quote(NO_SYSTEMD)} >&2; exit 1")

    def script(self, program, body):
        (self._folder / program).write_text(f"#!/bin/sh\n{body}\n")
        (self._folder / program).chmod(0o755)

    def shows(self, program, asked, **facts):
        """It prints these when its arguments begin with `asked`."""
        lines = shlex.join(f"{name}={value}" for name, value in facts.items())
        self.script(program, f"""case "$*" in {shlex.quote(asked)}*) printf '%s\\n' {lines};; *) exit 1;; esac""")


@pytest.fixture(autouse=True)
def system_facts(request, tmp_path, monkeypatch):
    if "doctor" not in request.node.nodeid:
        return None
    monkeypatch.setenv("PATH", f"{tmp_path / 'systemd-bin'}{os.pathsep}{os.environ['PATH']}")
    return SystemFacts(tmp_path / "systemd-bin")


@pytest.fixture
def be_user(monkeypatch):
    """A function that sets who the system says this is. Until it is called, that is a member of the group `audio`."""

    def be(uid=1000, groups=(AUDIO,)):
        user = pwd.struct_passwd(("ada", "x", uid, 1000, "", "/home/ada", "/bin/sh"))
        monkeypatch.setattr(pwd, "getpwuid", lambda _: user)
        monkeypatch.setattr(os, "getgrouplist", lambda _name, own: [own, *groups])

    monkeypatch.setattr(grp, "getgrnam", lambda name: {"audio": grp.struct_group((name, "x", AUDIO, []))}[name])
    be()
    return be
