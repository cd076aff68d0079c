"""Sentences that were once misread, or that lean on one rule of composition."""

import pytest

from tests.understanding.homes import Talk, add_device, talk_in

HALL_OFF = "turn_off_light(device=Hall Light)"


@pytest.mark.parametrize(
    ("said", "result"),
    [
        # Words that may belong to either of two parts
        ("turn off oscillation on the tower fan", "set_fan_oscillation(oscillate=False, device=Tower Fan)"),
        ("tell Dusty to clean up", "start_vacuum(device=Dusty)"),
        ("pause Dusty for a sec", "pause_vacuum(device=Dusty)"),
        ("just turn the hall light off already", HALL_OFF),
        ("turn off the hall light and what's the weather tomorrow", HALL_OFF),
        ("turn off the hall light and will it rain tonight", HALL_OFF),
        ("把云台向左转20度", "turn_left(angle=20, device=云台)"),
        ("阳台灯亮度减一半", "adjust_brightness(by=-25, device=阳台灯)"),
        ("灯开太亮了", "adjust_brightness(by=-20)"),
        # Reasons and names beside the command
        ("I left the hall light on turn it off", HALL_OFF),
        ("hall light off the guests are gone", HALL_OFF),
        ("Bartholomew switch off the hall light", HALL_OFF),
        ("hey computer turn off the hall light", HALL_OFF),
        ("would you mind turning off the hall light", HALL_OFF),
        ("can the hall light be switched off", HALL_OFF),
        ("make sure the hall light is off", HALL_OFF),
        ("don't turn off the fan turn off the hall light", HALL_OFF),
        ("it's gloomy in the den put the lights on", "turn_on_light(room=Den)"),
        ("I'm going to the den so turn off the lights", "turn_off_light()"),
        ("dim the lights for the film", "adjust_brightness(by=-20)"),
        ("有点吵把电视关了", "turn_off_switch(device=电视机)"),
        ("别开空调开风扇", "turn_on_fan()"),
        # Everyday speech
        ("bung the kettle on, ta", "turn_on_switch(device=Kettle)"),
        ("shut the sprinklers off", "close_valve(device=Sprinklers)"),
        ("radiator up a couple of degrees", "adjust_temperature(by=2, device=Study Radiator)"),
        ("warm up the espresso machine", "turn_on_switch(device=Espresso Machine)"),
        ("swivel the camera leftwards 20 degrees", "turn_left(angle=20)"),
        ("lock the street door and the garden", "lock_door(device=Street Door) lock_door(room=Garden)"),
        ("clothes the gate", "close_cover(device=Driveway Gate)"),
        ("den lights off accept the ceiling", "turn_off_light(device=Den Lamp)"),
        ("dim the den lamp and brighten the den lamp", "unsure"),
        ("take two degrees off the radiator", "adjust_temperature(by=-2, device=Study Radiator)"),
        ("add ten percent to the den lamp", "adjust_brightness(by=10, device=Den Lamp)"),
        ("den lamp as bright as it'll go", "turn_on_light(brightness=100, device=Den Lamp)"),
        ("turn off the big light in the hall", "turn_off_light(device=Hall Light)"),
        ("put Dusty back on its dock", "dock_vacuum(device=Dusty)"),
        ("call Dusty back", "dock_vacuum(device=Dusty)"),
        ("draw the shades back", "open_cover()"),
        ("turn off the fans in the rest of the house", "turn_off_fan(room=all)"),
        ("卧室那个台灯给我开开", "turn_on_light(device=卧室台灯)"),
        ("空调不用开着了，关了吧", "turn_off_thermostat()"),
        ("电视关一关好不", "turn_off_switch(device=电视机)"),
        ("能把电视关了不", "turn_off_switch(device=电视机)"),
        ("替爷爷把电视打开", "turn_on_switch(device=电视机)"),
        ("电视关了再关灯", "turn_off_switch(device=电视机) turn_off_light()"),
        ("屋里热得很", "adjust_temperature(by=-1)"),
        ("光线太暗了", "adjust_brightness(by=20)"),
        ("打开家时器", "turn_on_switch(device=加湿器)"),
        ("门锁好", "lock_door()"),
        ("电视开着还是关着", "get_state(device=电视机)"),
        ("打开跑步机", "unsure"),
        # Words with several senses
        ("turn off the lights on the left shade", "decline"),
        ("lighten up the den", "adjust_brightness(by=20, room=Den)"),
        ("cool it by two degrees", "adjust_temperature(by=-2)"),
        ("turn on the den lights → they need to be brighter", "adjust_brightness(by=20, room=Den)"),
        ("light up the den", "turn_on_light(room=Den)"),
        ("turn the light up", "adjust_brightness(by=20)"),
        ("set the den lamp two forty percent", "turn_on_light(brightness=40, device=Den Lamp)"),
        ("change the den lamp from red to light blue", "turn_on_light(color=blue, device=Den Lamp)"),
        ("make the den lamp a bit more green", "turn_on_light(color=green, device=Den Lamp)"),
        ("close the left shade thirty percent", "open_cover(position=70, device=Left Shade)"),
        ("turn right one eighty", "turn_right(angle=180)"),
        (
            "set the radiator to seventy fahrenheit",
            "set_thermostat(temperature=70, unit=fahrenheit, device=Study Radiator)",
        ),
        ("turn the chime volume up", "set_number(value=5, device=Chime Volume)"),
        ("let Dusty out", "start_vacuum(device=Dusty)"),
        ("toggle everything", "decline"),
        ("it's too dark to read", "adjust_brightness(by=20)"),
        ("风扇关小一点", "adjust_fan_speed(by=-15)"),
        ("色温调高一点", "adjust_color_temperature(by=500)"),
        ("暗了点", "adjust_brightness(by=20)"),
        ("把空调往上调两度", "adjust_temperature(by=2)"),
        ("关上阳台等", "turn_off_light(device=阳台灯)"),
        # What the pieces of a sentence share
        (
            "dim the den and attic lights to ten",
            "turn_on_light(brightness=10, room=Den) turn_on_light(brightness=10, room=Attic)",
        ),
        ("turn on the den lamp and make it red", "turn_on_light(color=red, device=Den Lamp)"),
        ("den lamp off hall light on", "turn_off_light(device=Den Lamp) turn_on_light(device=Hall Light)"),
        ("in the den turn off the lights and stop the fan", "turn_off_light(room=Den) turn_off_fan()"),
        ("set the lights to film time", "activate_scene(device=Film Time)"),
        (
            "kettle on and is the street door locked",
            "turn_on_switch(device=Kettle) get_state(device=Street Door, state=locked)",
        ),
        ("哪些灯没关", "get_state(kind=light, state=on, ask=which, room=all)"),
        # Conversation
        ("turn left ten degrees → again", "turn_left(angle=10)"),
        ("dim the den lamp → too much", "adjust_brightness(by=20, device=Den Lamp)"),
        ("turn on the den lamp → that's too bright", "adjust_brightness(by=-20, device=Den Lamp)"),
        ("turn on the desk lamp → both", "turn_on_light(room=Study)"),
        ("set the den temperature to twenty → yes", "set_thermostat(temperature=20, device=Study Radiator)"),
        ("unlock the shed door → yes, unlock it", "answer"),
        ("turn off the den lamp → not the den, the hall", "instead: turn_off_light(room=Hall)"),
        ("is the hall light on → what about the den", "get_state(kind=light, state=on, room=Den)"),
        ("turn off the other lights", "ask"),
        ("关掉阳台灯 → 不是阳台是书房", "instead: turn_off_light(room=书房)"),
    ],
)
def test_sentence(said, result):
    assert talk_in(said).result(said) == result


@pytest.mark.parametrize(
    ("devices", "said", "changed"),
    [
        ([("switch", "Wall Plug", "Lounge")], "turn on the plug in the lounge", {"Wall Plug"}),
        ([("fan", "Air Purifier", "Lounge")], "turn on the fan", {"Tower Fan"}),
        ([("climate", "Heat Pump", "Den"), ("climate", "AC", "Lounge")], "turn off the heat pump", {"Heat Pump"}),
        ([("light", "Light", "Hall")], "turn off the light", {"Lounge Spots", "Reading Lamp"}),
        ([("light", "Coffee Table Lamp", "Lounge")], "make some coffee", {"Espresso Machine"}),
        ([("switch", "Speaker Plug", "Den")], "turn off the speaker", {"Speaker Plug"}),
        ([("scene", "Wake Up", "Den")], "start wake up", {"Wake Up"}),
        ([("scene", "Wake Up", "Den")], "wake up the PC", {"PC"}),
        ([("light", "Globe Lamp", "Emma's Room")], "turn off emma's lamp", {"Globe Lamp"}),
        ([("light", "Люстра", "Den")], "turn off люстра", {"Люстра"}),
        ([("light", "壁灯", "Den")], "turn off 壁灯", {"壁灯"}),
        ([("cover", "Attic Blind", "Attic", "blind")], "close the blinds", {"Left Shade", "Right Shade"}),
        ([("cover", "Drapes", "Attic", "curtain")], "let the sun in", {"Left Shade", "Right Shade"}),
        ([("light", "Pendant", "Attic")], "turn off the pendant", {"Pendant"}),
        ([("switch", "Diffuser B", "Den")], "turn on the diffuser", {"Diffuser B"}),
        ([], "turn off the den and study lamps", {"Den Lamp", "Desk-Lamp 1", "Desk-Lamp 2"}),
    ],
)
def test_names_in_other_homes(devices, said, changed):
    talk = Talk("en")
    for device in devices:
        add_device(talk.home, *device)
    assert talk.changes(said).keys() == changed


def test_an_exception_with_its_room_makes_the_rest_the_whole_home():
    changed = talk_in("灯").changes("除了客厅的落地灯，其余的灯都关了").keys()
    assert changed == {"客厅灯", "卧室台灯", "卧室主灯", "Yeelight灯带", "阳台灯"}


@pytest.mark.parametrize(("said", "function"), [("put the awning out", "open"), ("retract the awning", "close")])
def test_an_awning_is_open_when_it_is_out(said, function):
    talk = Talk("en")
    add_device(talk.home, "cover", "Awning", "Garden", "awning")
    assert talk.result(said) == f"{function}_cover(device=Awning)"
