"""What a review says of skill and luck."""

from collections.abc import Iterator

from balance.report import wording as say
from balance.report.document import Finding, Intervals, Section
from balance.report.stakes import WINS, stakes_of
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.verdicts.problems import skill_share
from balance.studies.review.result import SKILL_CELL, ReviewAssessment


def skill_sections(assessment: ReviewAssessment) -> Iterator[Section]:
    section = Section("Skill and luck")
    matches = [
        c for c in assessment.cells if c.info.variant == SKILL_CELL and c.deals >= FEWEST_DEALS
    ]
    if matches and not matches[0].info.sides.have_rivals:
        players = matches[0].info.players
        plain = [
            c for c in assessment.cells if c.info.variant is None and c.info.players == players
        ]
        rows = [(c.info.labels[0], c["win"]) for c in (*plain, *matches)]
        told = say.listed(f"{say.rounded_percent(share.value)} for {name}" for name, share in rows)
        chart = Intervals("What better play wins", WINS.axis, rows, None)
        section.findings.append(Finding(f"The table wins {told}.", chart=chart))
    elif matches:
        rows = [(" against ".join(dict.fromkeys(c.info.labels)), skill_share(c)) for c in matches]
        stakes, fair = stakes_of(matches[0]), matches[0].par
        told = say.listed(f"{stakes.rounded(share.value)} for {name}" for name, share in rows)
        chart = Intervals(
            f"What better play {stakes.verb}", stakes.axis, rows, fair, "even", stakes.scale
        )
        noun = "share of the wins" if stakes is WINS else "score"
        text = f"The better player's {noun} is {told}, where {stakes.rounded(fair)} is even."
        section.findings.append(Finding(text, chart=chart))
    for cell in (c for c in assessment.cells if c.info.sources and c.deals >= FEWEST_DEALS):
        rows = [(name, cell[f"chance.{name}.share"]) for name in cell.info.sources]
        if rows := sorted(
            (r for r in rows if r[1].value is not None), key=lambda r: -(r[1].value or 0)
        ):
            shares = (f"{min(max(e.value or 0, 0), 1):.0%} by {name}" for name, e in rows)
            chart = Intervals(
                "Where the luck comes from", "Share of the outcome decided (%)", rows, None
            )
            text = (
                f"{'Between equal players, the' if cell.info.sides.is_contest else 'The'} result "
                f"is decided {say.listed(shares, 8)}."
            )
            section.findings.append(Finding(text, chart=chart))
            section.notes.append(
                "Each deal was played again with new luck in all but one source. What no source "
                "decides alone comes from how they combine, and from the bots' own coin flips."
            )
    if section.findings:
        yield section
