"""Plays a scenario as it stands."""

from pathlib import Path

from balance.runs.plan import Plan, add_price
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver
from balance.studies.common.stopping import on_stop
from balance.studies.common.stories import with_stories
from balance.studies.common.study import Play, Request, Study
from balance.studies.sweep.page import sweep_document, sweep_json
from balance.studies.sweep.second_opinion import Swept, second_opinions


def plan_sweep(request: Request) -> Plan:
    plan = request.plan()
    if request.scenario.price:
        add_price(plan)
    return plan


def _prepare(request: Request) -> Play:
    plan = plan_sweep(request)

    def play(driver: Driver, out: Path) -> Results:
        results = driver.run(plan, out, announce=True)
        with on_stop(lambda: f"The sweep itself is complete, and is kept in {out}."):
            if opinions := second_opinions(request, plan, driver):
                Swept(opinions=opinions).store_in(results.manifest)
        return with_stories(results, plan)

    return play


STUDY = Study(Swept, _prepare, sweep_document, sweep_json)
