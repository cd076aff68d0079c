"""The exact answers as tools."""

from housecall.answers.calculator import Calculator
from housecall.answers.conversions import units_named_in
from housecall.answers.time_and_date import TimeAndDate
from housecall.calls.method_tool import Method, MethodTool
from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens


class AnswerTool(MethodTool):
    def __init__(self, body: Method) -> None:
        super().__init__(body, read_only=True)

    def could_serve(self, text: str) -> bool:
        if self.name == "convert_units" and units_named_in(text) < 2:
            return False
        return any(tags.get("hints") == self.name for _, tags in lexicon("answers").cut(tokens(text)))


def answer_tools(time_and_date: TimeAndDate, calculator: Calculator) -> list[AnswerTool]:
    bodies: list[Method] = [
        time_and_date.get_time,
        time_and_date.get_date,
        time_and_date.get_sun_times,
    ]
    bodies += [calculator.calculate, calculator.convert_units, calculator.get_random]
    return [AnswerTool(body) for body in bodies]
