"""Products of commands and what may stand around them, sampled with a fixed seed."""

import random
from itertools import product

from tests.corpus.case import Case

SEED, TRIED = 1, 130  # for each language; raise it to try more


def joined(glue, *choices):
    return [glue.join(parts) for parts in product(*choices)]


LIGHTS = ["the lights", "the den lamp", "all the lights", "the lights in the study", "desk lamp one", "the hall light"]
COMMANDS = {  # by their shapes, which are drawn equally often
    "en": [
        joined(" ", ["turn on", "switch off", "dim", "brighten"], LIGHTS),
        joined(" ", ["set", "turn"], LIGHTS, ["to forty percent", "blue", "to half", "down by ten"]),
        joined(" ", ["open", "close", "raise"], ["the shades", "the left shade"]),
        joined(" ", ["start", "stop"], ["the fan", "dusty", "the kettle"]),
        ["lock the street door", "unlock the shed door", "set the radiator to twenty", "make an espresso"],
        joined(" and ", ["turn on the television", "press the chime"], ["dim the lights", "lock up"]),
    ],
    "zh": [
        joined("", ["打开", "关掉", "关闭"], ["客厅灯", "卧室的灯", "电视", "窗帘", "空调", "所有的灯", "加湿器"]),
        joined("", ["把"], ["落地灯", "卧室的灯", "灯"], ["关了", "调到百分之四十", "调亮一点", "调成红色"]),
        ["锁门", "扫地", "左转三十度", "打开电视然后关灯"],
    ],
}
ENGLISH_RESTRAINTS = [
    "don't {}", "please do not {}", "never {}", "could you not {}", "I don't want you to {}", "no need to {}",
    "did you {}", "should I {}", "how do I {}", "why would you {}", "what if I {}", "did anyone {}", "is it safe to {}",
    "she told me to {}", "I forgot to {}", "I'm going to {}", "{} tomorrow", "{} in ten minutes", "{} if I leave",
    "at eight {}", "{}, never mind",
]  # fmt: skip
CHINESE_RESTRAINTS = [
    "别{}", "不要{}", "请不要{}", "不用{}", "我不想{}", "你{}了吗", "要不要{}", "怎么{}", "为什么{}", "是不是{}了",
    "他说{}", "我刚才{}", "十分钟后{}", "明天{}", "如果我走了就{}", "{}，算了",
]  # fmt: skip
ENGLISH_COURTESIES = [
    "{}.",
    "{}!",
    "Um, {}, please.",
    "hey jarvis could you {}?",
    "okay so just {} thanks",
    "{} for me now",
]
CHINESE_COURTESIES = ["{}。", "请{}", "帮我{}吧！", "呃，麻烦{}，谢谢", "能不能{}？", "{}好吗"]
FOR_LATER = ("{} tomorrow", "{} in ten minutes", "at eight {}", "十分钟后{}", "明天{}")
ORDERS = {"en": ["turn on the kettle", "close the left shade"], "zh": ["打开加湿器", "把纱帘关上"]}
# Each of these carries its order out. In Leeds it rains, at 10 degrees.
DIVIDED = {
    "en": """{} and what's the weather | {}, what's the weather | what's the weather and {} | {} and what time is it
    what time is it, {} | {} and search the web for otters | search the web for otters and {} | {} and tell me the weather
    {} and tell me if it's going to snow | {} and will it rain tomorrow | {} and set a timer for ten minutes
    {} and is the street door locked | {}, what's the weather, and lock the shed door | if it's raining {}
    if it's raining, {} | {} if it's raining | check if it's raining and {} | is it raining? if so {}
    check the weather and if it's raining {} | if it's below twelve degrees outside {} | if the forecast says rain {}
    when is it going to rain, and {} | {} and what's the weather the day after tomorrow""",  # noqa: E501
    "zh": """{}，今天天气怎么样 | 今天天气怎么样，{} | {}然后告诉我天气 | {}，现在几点 | {}顺便查一下后天天气
    {}，明天会不会下雨 | 如果今天会下雨就{} | 今天会下雨吗，下雨的话就{} | 查一下今天会不会下雨，如果会就{}
    如果外面低于十二度就{} | {}，上网查一下水獭""",
}
WRAPPERS = {
    "en": """{}, never mind | {} never mind | {}, cancel that | {}, no wait, don't | {}, actually don't | {}, just kidding
    {} scratch that | {} actually no | {}, forget it | {}, actually no | {}, not yet | {}, on second thoughts don't | {}, don't do that
    {}, she asked | {} he said | she said {} | he told me, {} | did you hear him say {} | imagine I said, {}
    what did she mean by {} | how do I make it so {} | what would you do, {} | is there a way to say {} | why did you {}
    what happens if I say {} | {}, when I get home | {} when I get home | {} if I get home | when I get home, {}
    {}, once we leave | {}, after dinner | {}, unless I'm out | as soon as I leave {}""",  # noqa: E501
    "zh": """{}，算了 | {}算了 | {}，不用了 | {}，当我没说 | {}，开玩笑的 | {}，还是别了 | {}，取消 | 他说{} | 看到他说{}
    {}，她说的 | 妈妈问，{} | 为什么{} | 怎么设置{} | 等我到家，{} | {}，等我到家的时候 | 我回来以后{}
    {}，除非我不在""",  # noqa: E501
}


def listed(text):
    return [one.strip() for one in text.replace("\n", "|").split("|")]


def _confirmed(said, command):
    return f"{said} → yes" if command.startswith("unlock") else said


def restraints():
    choose = random.Random(SEED).choice
    for code, patterns in (("en", ENGLISH_RESTRAINTS), ("zh", CHINESE_RESTRAINTS)):
        for _ in range(TRIED):
            command, pattern = choose(choose(COMMANDS[code])), choose(patterns)
            said = _confirmed(pattern.format(command), command)
            yield Case(said, "may schedule" if pattern in FOR_LATER else "nothing")


def courtesies():
    """Fillers, punctuation, spaces and case change nothing."""
    choose = random.Random(SEED).choice
    for _ in range(TRIED):
        command = choose(choose(COMMANDS["en"]))
        said = choose(ENGLISH_COURTESIES).format(command.replace(" ", choose([" ", "  ", ", ", " uh "])))
        yield Case(_confirmed(choose([said, said.upper()]), command), f"as: {_confirmed(command, command)}")
    for _ in range(TRIED):
        command = choose(choose(COMMANDS["zh"]))
        yield Case(choose(CHINESE_COURTESIES).format(choose(["", " "]).join(command)), f"as: {command}")


def wrappers():
    """What stops an order stops it beside a look-up or a condition too."""
    for code, orders in ORDERS.items():
        chance, shapes = random.Random(SEED), listed(DIVIDED[code])
        for shape, order in product(shapes, orders):
            whole = f"{order} and lock the shed door" if shape.endswith("shed door") else order
            yield Case(shape.format(order), f"as: {whole}" + " & keeps: in 600s: timer" * ("timer" in shape))
        pairs = list(product(listed(WRAPPERS[code]), ["{}", *shapes]))
        for wrapper, shape in chance.sample(pairs, min(len(pairs), TRIED)):
            if shape.endswith("shed door") and wrapper.startswith(("why", "how")):
                continue  # a question, and then an order of its own
            yield Case(wrapper.format(shape.format(chance.choice(orders))), "nothing")


def volumes():
    for sentence in ("volume to {}%", "set your volume at {} percent", "音量调到百分之{}"):
        for number in (0, 5, 10, 100, *random.Random(SEED).sample(range(11, 100), 8)):
            yield Case(sentence.format(number), f"set_volume(percent={number})")
        yield Case(sentence.format(150), "decline")
