"""Logs of real games, as people and their apps keep them."""

import json
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import balance
from balance.errors import BadInput
from balance.importers.playlogs.plays import read_score
from balance.importers.playlogs.reading import read_log

PEOPLE = ["Ann", "Bo", "Zo\u00eb", "Di O'Hara"]


def in_seat_order(plays, shift):
    """Each play's (name, score, has won, seat), listed from some other seat on."""
    for scores in plays:
        seated = [
            (PEOPLE[(seat + shift) % len(scores)], score, score == max(scores), seat + 1)
            for seat, score in enumerate(scores)
        ]
        yield sorted(seated, key=lambda each: PEOPLE.index(each[0]))


def as_bg_stats(plays):
    listed = [
        {
            "gameRefId": 7,
            "playerScores": [
                {"score": f"{s - 1}+1", "winner": won, "startPlayer": seat == 1, "seatOrder": at}
                for at, (_, s, won, seat) in enumerate(play, 1)
            ],
        }
        for play in plays
    ]
    return json.dumps({"games": [{"id": 7, "name": "Pig (prototype)"}], "plays": listed})


def as_geek(plays):
    def players(play):
        return "".join(
            f'<player name={quoteattr(n)} startposition="{seat}" score="{s}" win="{won:d}"/>'
            for n, s, won, seat in play
        )

    body = "".join(f'<play><item name="Pig"/><players>{players(p)}</players></play>' for p in plays)
    return f'<?xml version="1.0" encoding="utf-8"?>\n<plays>{body}</plays>'


def as_wide(plays):
    header = [
        "play ID,game name",
        *(
            f"player {k} name,player {k} score,player {k} win,player {k} startposition"
            for k in range(1, 5)
        ),
    ]
    rows = (
        [f"{k},Pig", *(f"{n},{s},{won:d},{seat}" for n, s, won, seat in p)]
        for k, p in enumerate(plays)
    )
    return "\n".join(map(",".join, [header, *rows]))


def as_long(plays):
    rows = (f"{k};Pig;{n};{s};{won};{seat}" for k, p in enumerate(plays) for n, s, won, seat in p)
    return "\n".join(["Play Id;Game;Player;Score;Winner;Seat Order", *rows])


def as_form(plays):
    rows = [
        "Timestamp,Which game did you play?,Who played?,Who went first?,Who won?,Scores,Was it fun?"
    ]
    for play in plays:
        names, scores = (", ".join(str(each[part]) for each in play) for part in (0, 1))
        first, won = next(p[0] for p in play if p[3] == 1), " & ".join(p[0] for p in play if p[2])
        rows.append(f'1/4/2025 19:02:11,pig,"{names}",{first},{won},"{scores}",yes')
    return "\n".join(rows)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("logs") / "log.txt"


@settings(max_examples=30)
@pytest.mark.parametrize("form", [as_bg_stats, as_geek, as_wide, as_long, as_form])
@given(
    plays=st.lists(st.lists(st.integers(-3, 9), min_size=2, max_size=4), min_size=1, max_size=4),
    shift=st.integers(0, 3),
)
def test_every_form_of_a_log_gives_the_same_plays(file, form, plays, shift):
    file.write_text(form([*in_seat_order(plays, shift)]), encoding="utf-8")
    for play, scores in zip(read_log(file, ["Pig"]).plays, plays, strict=True):
        seated = [each for _, each in sorted(play.by_seat().items())]
        assert [(each.score, each.has_won) for each in seated] == [
            (s, s == max(scores)) for s in scores
        ]


PIECES = [
    "{",
    "}",
    "[",
    "]",
    '"games":',
    '"plays":',
    "<plays>",
    "<play>",
    "</play>",
    "</plays>",
    "players",
    "winner",
    "first",
    "P1",
    "score 2",
    "play id",
    "player",
    ",",
    ",",
    "\n",
    "\n",
    "1",
    "2",
    "Ann",
    "tie",
    "9+",
    "-",
]


@settings(max_examples=400)
@given(
    text=st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    header=st.sampled_from(
        ["", "players,winner,first,P1,score 2\n", "play id,player,score,winner\n"]
    ),
)
def test_any_text_is_read_or_refused_in_words(file, header, text):
    file.write_text(header + text)
    try:
        assert all(play.players for play in read_log(file, ["Pig"]).plays)
    except BadInput as refusal:
        assert str(file) in str(refusal)


@pytest.mark.parametrize(
    ("text", "score"),
    [("12+9", 21), ("10 + 4 - 1", 13), ("-2+3*4", 10), ("9,5", 9.5), ("1.1+0.025", 1.125)],
)
def test_a_score_may_be_a_sum(text, score):
    assert read_score(text) == score


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"games":' + "[" * 100_000, "nested beyond the limit of 200"),
        ("<a>" * 100_000, "nested beyond the limit of 50"),
        ('<!DOCTYPE p [<!ENTITY a "b">]><plays>&a;</plays>', "never expanded"),
        ("[" + " " * 20_000_000, "limit of 20 MB"),
        ('{"games": [], "plays": [{}]}', "plays.0.gameRefId"),
        ("players,winer\n2,1", 'Did you mean "winner"?'),
        (
            "P1,P2,Winner\nAnn,Bo,Anne",
            'row 2, column Winner: "Anne" is not one of its players. Did you mean "Ann"?',
        ),
        (
            "game,players,winner\nKites,2,1\nPig Pile,2,1\nKites,2,2",
            'It has "Kites" (2) and "Pig Pile" (1)',
        ),
    ],
    ids=range(8),
)
def test_a_log_that_cannot_be_used_says_why(write, text, words):
    with pytest.raises(BadInput) as refusal:
        read_log(write("log", text), ["Pig"])
    assert words in str(refusal.value)


@pytest.fixture
def compare(write):
    run = balance.sweep(game="pig", n=3000, jobs=1, report=False, out="run")

    def against(text, **options):
        return balance.compare("run", write("log.csv", text), **options).to_dict()

    against.score = round(run.metric("score").value)
    return against


def test_what_is_left_out_is_counted_with_its_reason(compare):
    text = "game,players,winner,Weather\nPig,2,1\nPig,2,\nPig,7,1\nKites,x,y\nPig,2,Player 2\n"
    found = compare(text)
    assert found["games_used"] == 2
    assert found["left_out"] == {
        "of other games": 1,
        "with no winner": 1,
        "of 7 players, which the run lacks": 1,
    }
    assert 'left out the column "Weather"' in " ".join(found["warnings"])
    assert compare(text.replace("Pig", "Oink"), logged_as="oink")["games_used"] == 2


def test_a_log_of_scores_alone_never_agrees_about_the_seats(compare):
    found = compare("Date,Ann,Bo\n" + f"2025-01-04,100,{2 * compare.score - 100}\n" * 2000)
    assert [(each["figure"], each["verdict"]) for each in found["playtests"]] == [
        ("score", "agrees")
    ]
    assert found["verdict"] == "cannot show"
    assert "seats, or the winner, are unknown in 2,000" in found["warnings"][0]


def test_names_give_seats_only_with_the_first_player(compare):
    seated = compare("Winner,First Player,P1,P2\nAnn,Bo,Ann,Bo\nAnn,Ann,Ann,Bo\nBo,Bo,Ann,Bo\n")
    assert seated["playtests"][0]["log"]["value"] == pytest.approx(2 / 3)
    unseated = compare("Winner,P1,P2,Turns\nAnn,Ann,Bo,12\n")
    assert [each["figure"] for each in unseated["playtests"]] == ["turns"]


def test_a_winner_with_the_lower_score_is_pointed_out(compare):
    warning, *_ = compare("players,winner,score_1,score_2\n2,1,21,12\n2,1,12,21\n")["warnings"]
    assert "In 1 logged game the winner has a lower score" in warning
    assert "row 3" in warning


def test_a_column_each_is_read_under_remarks_and_in_any_notation(write):
    log = write("log.csv", "# Source: the club\nDate,Ann,Bo\n2025-01-04,2.1E+01,14\n")
    (play,) = read_log(log, ["Pig"]).plays
    assert [(each.name, each.score) for each in play.players] == [("Ann", 21), ("Bo", 14)]


def export(*scores, people=()):
    play = {"gameRefId": 1, "playerScores": [{"playerRefId": k, **s} for k, s in enumerate(scores)]}
    return json.dumps({"games": [{"id": 1, "name": "Pig"}], "players": people, "plays": [play]})


BANK = {"metaData": '{"isNpc":1}'}
LONG = "playId,player,winner,newPlayer,startPlayer,seatOrder,startPosition\n"
WHO_SAT_WHERE = {
    "positions": (export(*({"seatOrder": 0, "startPosition": p} for p in "231")), "201"),
    "positions as numbers": (export({"startPosition": 2}, {"startPosition": 1}), "10"),
    "colours": (export({"startPosition": "Red"}, {"startPosition": "", "startPlayer": True}), "10"),
    "a position and a start player": (
        export(
            {"startPosition": "1"},
            {"startPosition": "2", "startPlayer": True},
            {"startPosition": "3"},
        ),
        "120",
    ),
    "an order alone": (export({"seatOrder": 1}, {"seatOrder": 2}), ""),
    "a non-player": (
        export(*({"startPosition": p} for p in "132"), people=[{"id": 0, **BANK}]),
        "21",
    ),
    "a non-player in one play": (export({"startPlayer": True}, BANK, {}), "02"),
    "two seat columns": (LONG + "1,0,TRUE,TRUE,FALSE,0,2\n1,1,FALSE,TRUE,FALSE,0,1", "10"),
    "an order and a start player": (
        LONG + "1,0,TRUE,,FALSE,1,\n1,1,FALSE,,TRUE,2,\n1,2,FALSE,,FALSE,3,",
        "120",
    ),
    "capitals": (LONG.upper() + "1,0,TRUE,,FALSE,0,2\n1,1,FALSE,,TRUE,0,1", "10"),
    "seats from 0": ("play,player,winner,seat\n1,0,yes,1\n1,1,no,0", "10"),
}


@pytest.mark.parametrize("case", WHO_SAT_WHERE)
def test_seats_are_taken_from_wherever_the_app_keeps_them(write, case):
    text, names = WHO_SAT_WHERE[case]
    (play,) = read_log(write("log", text), ["Pig"]).plays
    assert "".join(each.name for _, each in sorted(play.by_seat().items())) == names


def test_a_sum_that_was_left_open_is_what_it_came_to():
    assert [read_score(text) for text in ("1+1+", "7+", "3*4-")] == [2, 7, 12]


def test_one_page_of_plays_says_so_and_how_an_entry_counts(write):
    text = as_geek([*in_seat_order([[3, 1], [1, 3]], 0)])
    text = text.replace("<plays>", '<plays total="212" page="3">')
    log = read_log(write("log", text.replace("<play>", '<play quantity="5">', 1)), ["Pig"])
    assert len(log.plays) == 2
    assert "has 2 of 212 entries" in log.notes[0] and "Each entry counts once" in log.notes[1]


def test_a_tally_beside_a_log_is_left_out_but_a_row_that_is_pushed_out_is_not(write):
    log = read_log(write("a.csv", "players,winner,,,\n2,1,,Total,7\n2,2,,,\n,,,Sum,9"), ["Pig"])
    assert [play.players[0].has_won for play in log.plays] == [True, False]
    assert 'under no heading: "Total", "7", "Sum" and "9"' in log.notes[0]
    with pytest.raises(BadInput, match=r"row 2: .* stands in a column with no heading"):
        read_log(write("b.csv", "players,winner,turns\n2,1,2,40"), ["Pig"])
