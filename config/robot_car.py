"""The robot car of robot-car.toml, in Python. To use it, put this in the settings:

python_functions = ["robot_car.py"]
"""

from typing import Annotated

from pydantic import Field

from housecall import Handle, function

Centimetres = Annotated[int, Field(ge=1, le=500)]


@function(phrases=["forward", "go forward", "go forward {distance} centimetres", "前进", "前进{distance}厘米"])
def drive_forward(home: Handle, distance: Centimetres = 20) -> None:
    """Drive the robot car forward.

    Args:
        distance: Centimetres.
    """
    home.publish("car/drive", {"direction": "forward", "cm": distance})


@function(phrases=["back", "go back", "go back {distance} centimetres", "后退", "后退{distance}厘米"])
def drive_back(home: Handle, distance: Centimetres = 20) -> None:
    """Drive the robot car backwards.

    Args:
        distance: Centimetres.
    """
    home.publish("car/drive", {"direction": "back", "cm": distance})


@function(phrases=["stop", "stop the car", "停", "停车"])
def stop_car(home: Handle) -> str:
    """Stop the robot car."""
    home.publish("car/drive", {"direction": "stop"})
    return "已让小车停下。" if home.language == "zh" else "I told the car to stop."
