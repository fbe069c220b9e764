"""Plays a scenario as it stands."""

from balance.runs.plan import Plan, add_price
from balance.studies.common.stories import with_stories
from balance.studies.common.study import Play, Request, Result, Study
from balance.studies.sweep.page import sweep_document


def plan_sweep(request: Request) -> Plan:
    plan = request.plan()
    if request.scenario.price:
        add_price(plan)
    return plan


def _prepare(request: Request) -> Play:
    plan = plan_sweep(request)
    return lambda driver, out: with_stories(driver.run(plan, out, announce=True), plan)


STUDY = Study(Result, _prepare, sweep_document)
