"""The commands as `--help` shows them. Each is the function of its own name, in the module of that name."""

COMMAND_GROUPS = {
    "Use it": ("run", "ask", "page"),
    "Set it up": ("init", "setup", "tune", "satellites", "service", "doctor", "schema"),
    "See what it knows": ("devices", "history", "lists", "schedules", "automations", "phrases"),
    "Connect other programs": ("browser", "mcp"),
    "Choose and train models": ("eval", "dataset"),
}
MODULES = {"eval": "evaluate"}

EXAMPLES = {
    "": {
        "run --demo": "Try it on a simulated home",
        "init": "Connect it to your own",
        "service install": "Start it at boot",
        "ask --help": "More about one command",
    },
    "run": {
        "run --demo": "A simulated home",
        "run --broker pi.local --area Kitchen": "Your own home",
        "run --no-audio --web-port 8470": "The page, with no microphone",
    },
    "ask": {
        'ask "turn off the light"': "",
        'ask --demo --explain "dim the lamp"': "How it was understood",
        "ask --demo --language zh 关灯": "",
        "ask --json --audio order.wav": "A recording",
    },
    "page": {"page": "", "page --config hall.toml": "Of the daemon with those settings"},
    "init": {"init": "Answer a few questions", "init --broker pi.local --area Hall": "With two answers given"},
    "setup": {"setup": "", "setup --language zh --no-model": "Only what Chinese speech needs"},
    "tune": {"tune": "Say six commands from where you stand", "tune --save": "Keep the best recogniser unasked"},
    "satellites": {
        "satellites": "Find new ones, and show the paired",
        "satellites --add 192.168.1.20 --room Kitchen": "",
        "satellites --test Kitchen": "",
    },
    "service": {"service install": "", "service uninstall": ""},
    "service install": {
        "service install": "",
        "service install --area Hall": "The service keeps the flags",
    },
    "service uninstall": {"service uninstall": ""},
    "doctor": {"doctor": "", "doctor --no-audio --json": "Skip the sound, for a program"},
    "schema": {"schema > housecall.schema.json": ""},
    "devices": {"devices": "", "devices --skipped": "Why one is missing"},
    "history": {
        "history": "The latest turns",
        "history --explain": "Why the last one went as it did",
        "history --missed": "What was not understood",
        "history 12 --export > cases.toml": "As a case for eval",
    },
    "lists": {"lists": "", "lists shopping --add milk --add eggs": "", "lists shopping --tick milk": ""},
    "schedules": {"schedules": "", "schedules --cancel 3": "", 'schedules --change 2 --to "7:30 am"': ""},
    "automations": {"automations": "", "automations --pause 2": "", "automations --cancel 3": ""},
    "phrases": {"phrases": "", 'phrases --forget "make it cosy"': ""},
    "browser": {
        "browser --broker pi.local": "",
        "browser --broker pi.local --topic study/screen": "As a declared screen",
    },
    "mcp": {"mcp": "As the command of an agent's MCP server", "mcp --demo": "With a simulated home"},
    "eval": {
        "eval qwen3:0.6b qwen3:1.7b": "Compare two models",
        "eval --cases cases.toml --failures": "On your own sentences",
    },
    "dataset": {"dataset lessons": "", "dataset lessons --size 2000 --force": ""},
}


def examples_of(command: str) -> str | None:
    if not (examples := EXAMPLES.get(command)):
        return None
    width = max((len(line) for line, remark in examples.items() if remark), default=0)
    lines = (f"  housecall {f'{line:{width}}  # {remark}' if remark else line}" for line, remark in examples.items())
    return "\n".join(("\b", "Examples:", *lines))  # the \b keeps the lines from being refilled
