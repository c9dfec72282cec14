"""The English for each of Odeen's phrases. The first wording of each is the plain one.

In a wording, `is/are` agrees with a number, and `{name}` stands for one of the `SYNONYMS` or for a
part of the rule: its `quantity`, its counted `object`, the `other` object (`others` in the plural),
or its `first` or `second` clause.
"""

from .options import Options

Wordings = dict[str, list[str]]

SYNONYMS: Wordings = {
    "red": ["red", "crimson", "scarlet"],
    "blue": ["blue", "azure", "navy"],
    "green": ["green", "emerald", "jade"],
    "yellow": ["yellow", "golden", "amber"],
    "pyramid": ["pyramid/pyramids", "triangle/triangles"],
    "block": ["block/blocks", "square/squares", "cube/cubes"],
    "ball": ["ball/balls", "circle/circles"],
    "piece": ["piece/pieces", "shape/shapes", "object/objects"],
    "painted": ["painted", "coloured"],
    "upright": ["upright", "upward"],
    "inverted": ["inverted", "downward"],
    "pointing": ["pointing", "facing"],
    "row": ["row", "structure"],
    "has": ["has", "contains", "holds"],
    "stands": ["is/are", "stands/stand", "sits/sit"],
    "a": ["a", "some"],
}

CONNECTIVES: Wordings = {
    "and": [
        "{first} and {second}",
        "both {first} and {second}",
        "{first} and also {second}",
        "{first} while {second}",
    ],
    "or": ["{first} or {second}", "either {first} or {second}", "{first} or else {second}"],
}

SIMPLE = [
    "there is/are {quantity} {object}",
    "there is/are {quantity} {object} in the {row}",
    "the {row} {has} {quantity} {object}",
    "{quantity} {object} is/are present",
    "{quantity} {object} appears/appear",
    "{quantity} {object} occurs/occur",
]

_NUMBERS = {1: "one", 2: "two", 3: "three", 4: "four"}
_BOUNDS: Wordings = {
    "at_least": ["at least {}", "{} or more", "no fewer than {}", "a minimum of {}"],
    "exactly": ["exactly {}", "precisely {}", "just {}"],
    "at_most": ["at most {}", "{} or fewer", "no more than {}", "a maximum of {}", "up to {}"],
}

_DIRECTIONS = {"pointing_up": ("{upright}", "up"), "pointing_down": ("{inverted}", "down")}

_VERBS: Wordings = {
    "touching": ["touches/touch {a} {other}", "adjoins/adjoin {a} {other}"],
    "surrounded_by": ["has/have {a} {other} on both sides", "has/have {a} {other} on each side"],
    "at_the_right_of": ["comes/come after {a} {other}", "comes/come later than {a} {other}"],
    "at_the_left_of": ["comes/come before {a} {other}", "comes/come earlier than {a} {other}"],
}
_POSITIONS: Wordings = {
    "touching": ["next to {a} {other}", "beside {a} {other}", "adjacent to {a} {other}"],
    "surrounded_by": ["surrounded by {others}", "flanked by {others}", "directly between {others}"],
    "at_the_right_of": ["to the right of {a} {other}", "somewhere after {a} {other}"],
    "at_the_left_of": ["to the left of {a} {other}", "somewhere before {a} {other}"],
}
_FRAMES = [
    "{quantity} {object} {stands} POSITION",
    "there is/are {quantity} {object} POSITION",
    "the {row} {has} {quantity} {object} that is/are POSITION",
    "POSITION there is/are {quantity} {object}",
]


def relations(options: Options) -> Wordings:
    return {
        relation: [f"{{quantity}} {{object}} {verb}" for verb in _VERBS[relation]]
        + [frame.replace("POSITION", at) for frame in _FRAMES for at in _POSITIONS[relation]]
        for relation in options.relations
    }


def quantities(options: Options) -> Wordings:
    counted = {
        f"{bound} {number}": [wording.format(_NUMBERS[number]) for wording in wordings]
        for bound, wordings in _BOUNDS.items()
        for number in options.numbers
    }
    return {"zero": ["no", "zero", "not a single"], **counted}


def objects(options: Options) -> Wordings:
    shapes = {shape: [f"{{{shape}}}"] for shape in options.shapes}
    if "pyramid" in options.shapes:
        for direction, (adjective, adverb) in _DIRECTIONS.items():
            pointing = f"{{pyramid}} {{pointing}} {adverb}"
            shapes[f"pyramid {direction}"] = [f"{adjective} {{pyramid}}", pointing]
    coloured = {
        f"{colour} {shape}".strip(): [f"{{{colour}}} {noun}" for noun in nouns]
        + [f"{nouns[0]} {{painted}} {{{colour}}}"]
        for colour in options.colours
        for shape, nouns in {"": ["{piece}"], **shapes}.items()
    }
    return shapes | coloured
