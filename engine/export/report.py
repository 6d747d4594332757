"""One HTML file for someone without the app. It has no script, and may load nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..core.html import render
from ..core.progress import Progress, silent
from ..pipeline.views import document_map
from ..project.result import Result
from ..runtime.files import atomic
from .redacted import redact_all

SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


def write_report(results: Sequence[Result], path: Path, progress: Progress = silent) -> None:
    """Write the report on these questions, and first draw the map of any run that has none."""

    def with_map(result: Result) -> Result:
        run = result.run.with_space(progress)
        points = run.map or document_map(run.vectors().vectors, progress=progress)
        return replace(result, run=replace(run, map=points))

    text = report_html(list(map(with_map, results)), progress)
    with atomic(path) as file:
        file.write(text.encode("utf-8", "replace"))


def report_html(results: Sequence[Result], progress: Progress = silent) -> str:
    """Return the report, with a result for each question. It has the maps that the runs have."""
    questions = redact_all(results, progress, report=True)
    # A notice's first sentence states the fact. The others tell the analyst what to do about it.
    caveats = [
        [
            SENTENCE_END.split(n.message)[0]
            for n in (*q.notices, *q.column_notices)
            if n.severity == "warning"
        ]
        for q in questions
    ]
    return str(render("export/report.jinja", questions=questions, caveats=caveats))
