"""The toy game's figures, by going through every order of its tickets."""

import itertools
from functools import cache
from statistics import fmean

TICKETS = {"Blank": 0, "Coin": 1, "Penny": 1, "Purse": 3, "Rain": 2, "Encore": 0, "Debt": -2}
STALLS = {"Cakes": (2, 3, 0), "Ferrets": (1, 4, 0), "Hoopla": (3, 1, 0), "Jam": (1, 1, 2)}
"""Price, pay and tickets burnt."""


def share(lead):
    return (lead > 0) + (lead == 0) / 2


@cache
def chance_after(ticket, left, lead):
    """Of the player who draws this ticket from those left, and led by so much before."""
    left, lead = left - {ticket}, lead + TICKETS[ticket]
    if ticket == "Rain" or not left:
        return share(lead)
    if ticket == "Encore":
        return fmean(chance_after(each, left, lead) for each in left)
    return 1 - fmean(chance_after(each, left, -lead) for each in left)


def drawn_lifts():
    """Each draw of a ticket, against the mean of the tickets that could have come instead."""
    gains, draws = dict.fromkeys(TICKETS, 0.0), dict.fromkeys(TICKETS, 0.0)

    def walk(left, lead, chance):
        after = {ticket: chance_after(ticket, left, lead) for ticket in left}
        for ticket in left:
            draws[ticket] += chance / len(left)
            gains[ticket] += chance / len(left) * (after[ticket] - fmean(after.values()))
            if ticket != "Rain":
                turn = 1 if ticket == "Encore" else -1
                walk(left - {ticket}, turn * (lead + TICKETS[ticket]), chance / len(left))

    walk(frozenset(TICKETS), 0, 1.0)
    return {ticket: gains[ticket] / draws[ticket] for ticket in TICKETS}


def final_lead(order, subject, stall, turn=1):
    """The subject hires the stall in that turn of theirs. None if they have no such turn."""
    deck, seat, lead, turns = list(order), 0, 0, 0
    while deck:
        ticket, burns = deck.pop(), 0
        lead += TICKETS[ticket] * (1 if seat == subject else -1)
        turns += seat == subject
        if seat == subject and turns == turn:
            price, pays, burns = stall
            lead += pays - price
        if ticket == "Rain" or len(deck) <= burns:
            break
        del deck[len(deck) - burns :]
        seat = seat if ticket == "Encore" else 1 - seat
    return lead if turns >= turn else None


def pick_figures(stall):
    games = itertools.product(itertools.permutations(TICKETS), (0, 1))
    leads = [(final_lead(*each, stall), final_lead(*each, (0, 0, 0))) for each in games]
    leads = [pair for pair in leads if pair[0] is not None]
    return {
        "pick_lift": fmean(share(taken) - share(left) for taken, left in leads),
        "pick_margin": fmean(taken - left for taken, left in leads),
    }


def choice_lift(stall):
    """Over every turn of a player who would have passed."""
    games = itertools.product(itertools.permutations(TICKETS), (0, 1), range(1, 6))
    leads = ((final_lead(o, s, stall, t), final_lead(o, s, (0, 0, 0), t)) for o, s, t in games)
    return fmean(share(taken) - share(left) for taken, left in leads if taken is not None)


@cache
def truths():
    found = {f"card.{name}.drawn_lift": lift for name, lift in drawn_lifts().items()}
    for name, stall in STALLS.items():
        found |= {f"card.{name}.{figure}": value for figure, value in pick_figures(stall).items()}
        found[f"card.{name}.choice_lift"] = found[f"card.{name}.worth"] = choice_lift(stall)
    return found
