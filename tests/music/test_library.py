import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.languages.text import tokens
from housecall.music.library import Library
from housecall.music.queries import names_nothing
from housecall.music.radio import Radio, is_any_station

TRACKS = [
    dict(zip(("title", "artist", "album", "genre", "composer"), line.split("|"), strict=False))
    for line in """Something|The Beatles|Abbey Road|Rock
Yesterday (Remastered 2009)|The Beatles|Help!|Rock
Help!|The Beatles|Help!|Rock
Yesterday|Mara Quill|Greatest Hits|Smooth Jazz
Stand by Me|Ben E. King|Don't Play That Song|Soul
Bohemian Rhapsody - 2011 Mix|Queen|Greatest Hits|Rock
Radio Ga Ga|Queen|The Works|Rock
Your Song|Elton John|Elton John|Pop
Song 2|Blur|Blur|Rock
9 to 5|Dolly Parton|Odd Jobs|Country
Halo|Beyoncé|I Am|Pop
Yellow|Coldplay|Parachutes|Pop
Hello|Adele|25|Pop
Thriller|Michael Jackson|Thriller|Pop
Lights Out|UFO|Force It|Hard Rock
Mrs. Robinson|Simon & Garfunkel|Bookends|Folk
Knights of Cydonia|Muse|Black Holes|Rock
Symphony No. 5 in C Minor|Vienna Players|Symphonies|Classical|Ludwig van Beethoven
晴天|周杰倫|葉惠美|流行
七里香|周杰倫|七里香|流行
十年|陈奕迅|黑白灰|流行
我们的歌|王力宏|改变自己|流行
成都|赵雷|无法长大|民谣
Группа крови|Кино|Группа крови|Rock""".splitlines()
]


def tags(field, by=None):
    own = {"playlist": ["Road Trip", "Favourites", "睡前"], "file": ["old/03 阿木 - 山路.mp3", "old/Whistling.ogg"]}
    return own.get(field) or sorted({one[field] for one in TRACKS if field in one and (not by or by in one.items())})


LIBRARY = Library(tags)


def chosen(said, media_type="any"):
    found = LIBRARY.choose(said, media_type, tags)
    return found and " / ".join([f"{found.field} {found.values[0]}", *(found.by or ())[1:]])


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("yesterday", "title Yesterday"),
        ("Yesterday by the Beatles", "title Yesterday (Remastered 2009) / The Beatles"),
        ("queen bohemian rhapsody", "title Bohemian Rhapsody - 2011 Mix / Queen"),
        ("Adele's Hello", "title Hello / Adele"),
        ("stand by me", "title Stand by Me"),
        ("something by the Beatles", "artist The Beatles"),
        ("by queen", "artist Queen"),
        ("the song Something", "title Something"),
        ("your song", "title Your Song"),
        ("song two", "title Song 2"),
        ("radio gaga", "title Radio Ga Ga"),
        ("nine to five", "title 9 to 5"),
        ("thriller", "title Thriller"),
        ("the album Thriller", "album Thriller"),
        ("greatest hits by queen", "album Greatest Hits / Queen"),
        ("some country music", "genre Country"),
        ("rock", "genre Rock"),
        ("jazz", "genre Smooth Jazz"),
        ("my road trip playlist", "playlist Road Trip"),
        ("my favorites", "playlist Favourites"),
        ("some Beethoven", "composer Ludwig van Beethoven"),
        ("Beethoven's symphony no 5", "title Symphony No. 5 in C Minor / Ludwig van Beethoven"),
        ("simon and garfunkel", "artist Simon & Garfunkel"),
        ("whistling", "file old/Whistling.ogg"),
        ("группа крови", "title Группа крови"),
        # As recognisers spell them
        ("the beetles", "artist The Beatles"),
        ("beethovan", "composer Ludwig van Beethoven"),
        ("cold play", "artist Coldplay"),
        ("a dell", "artist Adele"),
        ("beyonce", "artist Beyoncé"),
        ("bohemian rap city", "title Bohemian Rhapsody - 2011 Mix"),
        ("nights of sidonia", "title Knights of Cydonia"),
        ("yellow by cold play", "title Yellow / Coldplay"),
        ("周杰伦的歌", "artist 周杰倫"),
        ("周杰伦的晴天", "title 晴天 / 周杰倫"),
        ("周 杰 轮 的 情 天", "title 晴天 / 周杰倫"),
        ("陈亦迅十年", "title 十年 / 陈奕迅"),
        ("10年", "title 十年"),
        ("我们的歌", "title 我们的歌"),
        ("七里香这张专辑", "album 七里香"),
        ("周杰伦的专辑叶惠美", "album 葉惠美 / 周杰倫"),
        ("一些民谣", "genre 民谣"),
        ("我的睡前歌单", "playlist 睡前"),
        ("阿木的山路", "file old/03 阿木 - 山路.mp3"),
    ],
)
def test_it_finds(said, wanted):
    assert chosen(said) == wanted


@pytest.mark.parametrize(
    "said",
    [
        *("Yesterday by Queen", "Hello by Lionel Richie", "lights on", "song 3", "symphony no 9 in c minor", "chess"),
        *(
            "it cool",
            "the album Halo",
            "my dinner playlist",
            "yesterday once more",
            "赵雷的晴天",
            "雨天",
            "七里河",
            "?!",
        ),
        "yellow " * 40,
    ],
)
def test_what_is_not_there_is_not_replaced_by_something_near(said):
    assert chosen(said) is None


def test_a_type_that_is_given_holds():
    assert (chosen("thriller", "album"), chosen("thriller", "artist")) == ("album Thriller", None)


@given(st.lists(st.sampled_from(["by", "the", "song", "的", "album", "queen", "5", "-", "é"]) | st.text(max_size=4)))
def test_any_words_give_a_name_of_the_library_or_nothing(words):
    found = LIBRARY.choose(" ".join(words), "any", tags)
    assert found is None or set(found.values) <= set(tags(found.field))


@pytest.mark.parametrize(
    ("said", "is_open"),
    [
        ("some music", True),
        ("a song", True),
        ("something", True),
        ("点音乐", True),
        ("my songs", True),
        ("Your Song", False),
        ("something by Adele", False),
        ("the song Something", False),
        ("轻音乐", False),
    ],
)
def test_some_music_names_nothing(said, is_open):
    assert names_nothing(tokens(said)) is is_open


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("BBC radio four", "BBC Radio 4"),
        ("radio 4", "BBC Radio 4"),
        ("radio 5", None),
        ("jazz f m", "Jazz FM"),
        ("the jazz station", "Jazz FM"),
        ("jazz", None),
        ("radio ga ga", None),
        ("交通广播", "北京交通广播"),
        ("音乐之生", "音乐之声"),
    ],
)
def test_stations(said, wanted):
    radio = Radio(
        dict.fromkeys(["BBC Radio 4", "BBC Radio 2", "Jazz FM", "北京交通广播", "音乐之声"], "http://radio.example")
    )
    assert radio.find(tokens(said), must_be_one=False) == wanted


def test_the_radio_is_any_station():
    assert [is_any_station(tokens(said)) for said in ("the radio", "广播", "radio 4", "")] == [True, True, False, False]
