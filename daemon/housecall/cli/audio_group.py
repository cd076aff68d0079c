"""Sound devices belong to the group `audio`. Others have them only while they sit logged in at the machine."""

import os

JOIN_AUDIO = 'Run `sudo usermod -aG audio "$USER"`, and reboot.'
DEAF_AT_BOOT = "will be deaf after a reboot, since you are not in the group `audio`"


def lacks_audio_group() -> bool:
    """By the system's list, which is what counts at the next boot, and not by this process's groups."""
    import grp  # which only Unix has
    import pwd

    try:
        user, audio = pwd.getpwuid(os.getuid()), grp.getgrnam("audio")
    except KeyError:
        return False
    return user.pw_uid != 0 and audio.gr_gid not in os.getgrouplist(user.pw_name, user.pw_gid)
