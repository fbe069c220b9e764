"""A check as a CI server shows it: JUnit XML, and Markdown."""

from collections.abc import Sequence
from xml.etree import ElementTree

from balance.report.document import Entry
from balance.report.trust import trust_in
from balance.stats.estimators.drift import Outcome
from balance.studies.check.cards_page import card_lines
from balance.studies.check.page import (
    COLUMNS,
    MOST_LISTED,
    advice,
    allowed,
    check_text,
    check_warnings,
    explain,
    figure_row,
    headline,
    overall,
    troubles,
)
from balance.studies.check.run import Check
from balance.text import as_markdown, inert


def _with_totals(root: ElementTree.Element) -> str:
    """Figures share their games, so each takes an even part of its scenario's time."""
    for suite in root:
        for case in (cases := suite.findall("testcase")):
            case.set("time", f"{float(suite.attrib['time']) / len(cases):.3f}")
    root.set("time", f"{sum(float(suite.attrib['time']) for suite in root):.3f}")
    for part in (*root, root):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            part.set(total, str(len([*part.iter(tag)])))
    ElementTree.indent(root)
    return inert(ElementTree.tostring(root, encoding="unicode", xml_declaration=True)) + "\n"


def error_junit(message: str, seconds: float) -> str:
    root = ElementTree.Element("testsuites", name="balance")
    suite = ElementTree.SubElement(root, "testsuite", name="balance check", time=f"{seconds:.3f}")
    case = ElementTree.SubElement(suite, "testcase", classname="balance", name="check")
    ElementTree.SubElement(
        case, "error", message=message.partition("\n")[0], type="error"
    ).text = message
    return _with_totals(root)


def junit_xml(checks: Sequence[Check]) -> str:
    """Each figure is a test. An inconclusive one is an error: it has not passed."""
    root = ElementTree.Element("testsuites", name="balance")
    for check in checks:
        outcomes = [Outcome.PASS if check.updated else each.ruling.outcome for each in check.judged]
        suite = ElementTree.SubElement(
            root, "testsuite", name=check.path.as_posix(), time=f"{check.seconds:.3f}"
        )
        identities = check.results.manifest.identities
        for each, outcome in zip(check.judged, outcomes, strict=True):
            cell = identities[each.cell]
            name = each.figure + ("" if each.gate.before else f" within {allowed(check, each)}")
            case = ElementTree.SubElement(
                suite, "testcase", classname=f"{check.path.stem}: {cell}", name=name
            )
            if outcome is not Outcome.PASS:
                tag = "failure" if outcome is Outcome.FAIL else "error"
                ElementTree.SubElement(
                    case, tag, message=explain(check, each), type=outcome
                ).text = check_text([check])
        if warnings := check_warnings(check):
            ElementTree.SubElement(suite, "system-out").text = "\n".join(warnings)
    return _with_totals(root)


def _escaped(cell: Entry | str) -> str:
    return as_markdown(str(cell))


def markdown(checks: Sequence[Check]) -> str:
    blocks = [f"## Balance check: {overall(checks)}"]
    for check in checks:
        blocks.append(f"**{_escaped(headline(check))}**")
        blocks += map(_escaped, card_lines(check))
        if found := troubles(check)[:MOST_LISTED]:
            rows = [
                COLUMNS,
                ["---"] * len(COLUMNS),
                *(map(_escaped, figure_row(check, each)) for each in found),
            ]
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        if check.changes:
            blocks.append(
                "Since the baseline:\n"
                + "\n".join(f"- {_escaped(each)}" for each in check.changes[:MOST_LISTED])
            )
        blocks += [f"{why}:\n\n    {command}" for why, command in advice(check)]
        notes = [*check_warnings(check), *trust_in(check.results.manifest)]
        blocks += [f"> {_escaped(note)}" for note in notes]
    return inert("\n\n".join(blocks)) + "\n"


def error_markdown(message: str) -> str:
    lines = "\n".join(f"    {line}" for line in inert(message).splitlines())
    return f"## Balance check: error\n\n**The check could not be made.**\n\n{lines}\n"
