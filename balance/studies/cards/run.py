"""Puts the study of single cards and that of pairs behind one command."""

from typing import Any

from balance.report.document import Document
from balance.report.sections.overview import overview
from balance.report.sections.questions import question_of
from balance.report.sections.run import played_cells, run_document
from balance.studies.cards.fair_values_page import fair_value_sections, fair_values_json, proposals
from balance.studies.cards.pairs import PairStudy
from balance.studies.cards.pairs_page import pair_sections, pairs_json
from balance.studies.cards.result import CardsResult
from balance.studies.cards.singles import CardStudy
from balance.studies.common.strongest import by_the_strongest
from balance.studies.common.study import Request, Studied, Study
from balance.studies.common.timing import Budgeted, by_the_clock


def _prepare(request: Request) -> Budgeted:
    return PairStudy(request) if request.scenario.pairs else CardStudy(request)


def _document(results: Studied[CardsResult]) -> Document:
    if played_cells(results)[0].info.pairs:
        sections = pair_sections(results)
        return run_document(results, sections, "pairs of cards", question=question_of(results))
    return overview(results, [*fair_value_sections(results)])


def _json(results: Studied[CardsResult]) -> dict[str, Any]:
    return {"fair_values": fair_values_json(results), "pairs": pairs_json(results)}


STUDY = Study(CardsResult, by_the_strongest(by_the_clock(_prepare)), _document, _json, proposals)
