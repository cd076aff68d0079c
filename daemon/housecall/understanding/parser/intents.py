"""The intents of `docs/sentences.md`, by who resolves them."""

STEPS = {"up": 1, "brighter": 1, "warmer": 1, "faster": 1, "down": -1, "dimmer": -1, "cooler": -1, "slower": -1}
DEVICE_ORDERS = frozenset(
    {"on", "off", "toggle", "lock", "unlock", "stop", "pause", "clean", "dock", "set", "left", "right", *STEPS}
)
FOLLOW_UPS = frozenset({"fragment", "again", "more", "less"})
VOLUME = frozenset({"louder", "quieter", "set_volume", "get_volume"})
MUSIC = frozenset(
    {"play_music", "resume_music", "next_track", "previous_track", "restart_track", "shuffle_music", "repeat_music"}
    | {"mute", "unmute", "get_playing"}
)
NEW_SCHEDULES = frozenset({"set_timer", "set_alarm", "set_reminder"})
EXISTING_SCHEDULES = frozenset(
    {"list_schedules", "cancel_schedule", "move_schedule", "extend_schedule", "shorten_schedule", "snooze"}
    | {"pause_timer", "resume_timer", "restart_timer"}
)
WAITING = frozenset({"event", "notify"})  # these hold what an automation waits for
EXISTING_AUTOMATIONS = frozenset({"list_automations", "cancel_automation", "pause_automation", "resume_automation"})
LISTS = frozenset({"add_to_list", "read_list", "remove_from_list", "clear_list", "create_list", "delete_list"})
ANNOUNCEMENTS = frozenset({"announce", "do_not_disturb", "end_do_not_disturb"})
CLOCK = frozenset({"get_time", "get_date", "get_sun_times"})
CALCULATIONS = frozenset({"calculate", "convert_units", "get_random"})
SEARCHES = frozenset({"search_web", "search_documents", "look_up", "news"})
ABOUT_THE_TALK = frozenset({"yes", "no", "cancel", "undo", "hush", "pardon", "thanks", "help"})
# These change nothing, so a lower score will do.
READING = (
    frozenset({"state", "get_weather", "get_volume", "get_playing", "list_schedules", "read_list", "help", "thanks"})
    | {"list_automations"}
    | CLOCK
    | CALCULATIONS
)

# What is understood but cannot be done, with its key in the table `cannot` of the replies.
BEYOND = {
    "control_music": "music",
    **dict.fromkeys(ANNOUNCEMENTS, "announce"),
    "emergency": "emergency",  # where there is no `raise_alarm`
    "calendar": "calendar",
    "message": "messages",
    "shop": "orders",
}
