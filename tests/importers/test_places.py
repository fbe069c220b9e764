"""A refusal says where each mistake lies, as data."""

import pickle

import pytest

import balance
from balance.errors import Place

HEADER = "name,type,copies,targets,points,effect\nRye,Crop,30,,,\n"


def places(**options):
    with pytest.raises(balance.BadInput) as refusal:
        balance.start("farmers", **options)
    mistakes = pickle.loads(pickle.dumps(refusal.value)).mistakes
    assert all(each.sentence.endswith(each.cause) for each in mistakes)
    return [each.place for each in mistakes if each.place]


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ("Hops,Corp,1,,,", "type"),
        ("Hops,Crop,#REF!,,,", "copies"),
        ("Bread,Market,1,Ryee grass,2,", "targets"),
        ('"Bread, row 9 (x), column cost: y",Market,1,Rye,2,steal Nothing', "effect"),
        ("rye,Crop,2,,,gain 1", ""),
    ],
)
def test_in_a_sheet(write, row, column):
    assert places(cards=write("cards.csv", HEADER + row)) == [Place("cards", 3, column)]


@pytest.mark.parametrize(
    "changes", [{"target_points": "x"}, {"start_points": [1, 2, 3]}, {"start_hand": 60}]
)
def test_in_a_setting(changes):
    assert places(players=4, set=changes) == [Place(column=next(iter(changes)))]
