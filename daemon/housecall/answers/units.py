"""Units, by their exact definitions. The tests hold them against Pint, which would add 10 MiB to the daemon."""

from dataclasses import dataclass
from fractions import Fraction

from housecall.calls.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Unit:
    dimension: str
    size: Fraction  # in the first unit of its dimension
    zero: Fraction = Fraction(0)  # likewise
    usual: str = ""  # what it is converted to, if nothing is said


def _units(dimension: str, **sizes: str) -> dict[str, Unit]:
    """Each is a size, and then the usual other unit."""
    rows = {name: text.split() for name, text in sizes.items()}
    return {name: Unit(dimension, Fraction(size), usual=usual) for name, (size, usual) in rows.items()}


# fmt: off
UNITS = {
    **_units(
        "mass", gram="1 ounce", milligram="0.001 gram", microgram="1e-6 milligram", kilogram="1000 pound",
        tonne="1e6 kilogram", ounce="28.349523125 gram", pound="453.59237 gram", stone="6350.29318 kilogram",
        short_ton="907184.74 kilogram", long_ton="1016046.9088 kilogram", carat="0.2 gram", stick="113.3980925 gram",
        jin="500 gram", liang="50 gram", qian="5 gram",
    ),
    **_units(
        "volume", millilitre="1 fluid_ounce", centilitre="10 millilitre", decilitre="100 millilitre", litre="1000 pint",
        cubic_metre="1e6 litre", cubic_foot="28316.846592 litre", teaspoon="4.92892159375 millilitre",
        tablespoon="14.78676478125 millilitre", cup="236.5882365 millilitre", fluid_ounce="29.5735295625 millilitre",
        pint="473.176473 millilitre", quart="946.352946 litre", gallon="3785.411784 litre",
        imperial_fluid_ounce="28.4130625 millilitre", imperial_pint="568.26125 millilitre",
        imperial_quart="1136.5225 litre", imperial_gallon="4546.09 litre",
    ),
    **_units(
        "length", metre="1 foot", millimetre="0.001 inch", centimetre="0.01 inch", decimetre="0.1 centimetre",
        kilometre="1000 mile", inch="0.0254 centimetre", foot="0.3048 centimetre", yard="0.9144 metre",
        mile="1609.344 kilometre", nautical_mile="1852 kilometre", light_year="9460730472580800 kilometre",
        li="500 metre", zhang="10/3 metre", chi="1/3 centimetre", cun="1/30 centimetre",
    ),
    **_units(
        "area", square_metre="1 square_foot", square_centimetre="1e-4 square_inch", square_kilometre="1e6 square_mile",
        square_inch="0.00064516 square_centimetre", square_foot="0.09290304 square_metre",
        square_yard="0.83612736 square_metre", square_mile="2589988.110336 square_kilometre",
        acre="4046.8564224 square_metre", hectare="1e4 acre", mu="2000/3 square_metre",
    ),
    **_units(
        "time", second="1 minute", millisecond="0.001 second", minute="60 second", hour="3600 minute",
        day="86400 hour", week="604800 day", fortnight="1209600 day", month="2628000 day", year="31536000 day",
        decade="315360000 year", century="3153600000 year",
    ),
    **_units(
        "speed", metre_per_second="1 kilometre_per_hour", kilometre_per_hour="5/18 mile_per_hour",
        mile_per_hour="0.44704 kilometre_per_hour", knot="463/900 kilometre_per_hour",
    ),
    **_units(
        "energy", joule="1 kilojoule", kilojoule="1000 kilocalorie", kilocalorie="4184 kilojoule",
        kilowatt_hour="3.6e6 kilojoule",
    ),
    **_units("power", watt="1 kilowatt", kilowatt="1000 horsepower", horsepower="745.69987158227022 kilowatt"),
    **_units(
        "pressure", pascal="1 bar", hectopascal="100 psi", kilopascal="1000 psi", bar="1e5 psi",
        atmosphere="101325 bar", psi="6894.757293168 bar",
    ),
    **_units(
        "data", byte="1 bit", bit="1/8 byte", kilobyte="1e3 byte", megabyte="1e6 kilobyte", gigabyte="1e9 megabyte",
        terabyte="1e12 gigabyte",
    ),
    "kelvin": Unit("temperature", Fraction(1), usual="celsius"),
    "celsius": Unit("temperature", Fraction(1), Fraction("273.15"), "fahrenheit"),
    "fahrenheit": Unit("temperature", Fraction(5, 9), Fraction("459.67") * 5 / 9, "celsius"),
    "gas_mark": Unit("temperature", Fraction(125, 9), Fraction("709.67") * 5 / 9, "celsius"),  # 275 °F, and 25 a mark
}
# What a bare number after a unit counts: "five foot ten", 三斤二.
NEXT_SMALLER = {"foot": "inch", "stone": "pound", "pound": "ounce", "jin": "liang", "chi": "cun", "hour": "minute"}
# Grams in a cup, as cooks reckon them.
CUPFULS = {
    "water": 236.6, "milk": 244, "cream": 238, "yogurt": 245, "oil": 218, "butter": 227, "honey": 340, "flour": 125,
    "sugar": 200, "brown_sugar": 220, "icing_sugar": 120, "salt": 288, "rice": 185, "oats": 90, "cocoa": 85,
}
# fmt: on
_IMPERIAL_IN = ("GB", "IE", "CA", "AU", "NZ", "ZA", "IN")


def as_meant(name: str, other: str, country: str) -> str:
    """Beside a cup an ounce is a fluid one, and a British pint is larger than an American one."""
    if name == "ounce" and UNITS[other].dimension == "volume":
        name = "fluid_ounce"
    is_imperial = country in _IMPERIAL_IN or other.startswith("imperial_")
    if is_imperial and f"imperial_{name}" in UNITS and other not in ("cup", "tablespoon", "teaspoon"):
        return f"imperial_{name}"
    return {"tonne": "short_ton"}.get(name, name) if country == "US" and other == "pound" else name


def converted(amount: Fraction, unit: str, to: str, ingredient: str | None = None) -> Fraction | None:
    """None if they do not fit. Raises `Refusal`."""
    given, wanted = UNITS[unit], UNITS[to]
    base = amount * given.size + given.zero
    if given.dimension != wanted.dimension:
        if {given.dimension, wanted.dimension} != {"mass", "volume"}:
            return None
        if not (ingredient := "butter" if "stick" in (unit, to) else ingredient):
            raise Refusal("of_what")
        density = Fraction(str(CUPFULS[ingredient])) / UNITS["cup"].size
        base = base * density if given.dimension == "volume" else base / density
    elif given.dimension == "temperature" and base < 0:
        raise Refusal("below_absolute_zero")
    return (base - wanted.zero) / wanted.size
