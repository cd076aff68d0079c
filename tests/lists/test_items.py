import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.lists.items import items_in, meant_by
from housecall.lists.names import name_in, name_key
from housecall.store.lists import ListItem


@pytest.mark.parametrize(
    "written",
    [
        "eggs | milk | and bread",
        "eggs | oat milk | two lemons",
        "bananas | tomato soup | chicken stock",
        "peanut butter | a bag of rice | frozen peas",
        "tomatoes | chocolate milk",
        "mac and cheese | and salt",
        "milk frother",
        "eggs benedict",
        "apples for the pie",
        "1,000 nails",
        "Ben & Jerry's",
        "牛奶|鸡蛋|两斤排骨",
        "和牛|和苹果汁",
        "盐水鸭",
        "洗衣液|还有番茄酱",
    ],
)
def test_goods_are_parted_with_no_commas(written):
    items = [item.strip().removeprefix("and ").removeprefix("还有") for item in written.split("|")]
    items[1:] = [item.removeprefix("和") for item in items[1:]]
    assert items_in(written.replace(" | ", " ").replace("|", "")) == items


@pytest.mark.parametrize(
    ("text", "count"),
    [("call Tom and Ann", 1), ("wash and dry the car", 1), ("call Tom and pay the rent", 2), ("买牛奶和鸡蛋", 1)],
)
def test_chores_are_parted_only_before_a_verb(text, count):
    assert len(items_in(text, are_chores=True)) == count


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["eggs", "and", ",", "2", "milk", "和", "盐", "$4.20", "<b>", "'", "é", "call"])))
def test_an_item_is_a_piece_of_what_was_said(words):
    text = " ".join(words)
    for are_chores in (False, True):
        assert all(item and item.replace(" ", "") in text.replace(" ", "") for item in items_in(text, are_chores))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("the egg", ["Eggs"]),
        ("milk", ["oat milk", "soy milk"]),
        ("oat", []),
        ("the last item", ["soy milk"]),
        ("item two", ["oat milk"]),
        ("第一项", ["Eggs"]),
        ("number nine", []),
    ],
)
def test_which_item_is_meant(said, meant):
    items = [ListItem(text) for text in ("Eggs", "oat milk", "soy milk")]
    assert [item.text for item in meant_by(said, items)] == meant


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("my grocery list", "shopping"),
        ("我的购物清单", "shopping"),
        ("list of things to do", "to-do"),
        ("To-Do", "to-do"),
        ("待办事项", "to-do"),
        ("list of Books to Read", "Books to Read"),
        ("这个清单", ""),
    ],
)
def test_names(said, name):
    assert name_in(said) == name
    assert name_key(said) == name_key(name or said)
