"""Write the pages and the tables of an output folder."""

import base64
import hashlib
import shutil
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain, count
from typing import Any

import msgspec

from autograder.common.misconceptions import typeset_hint
from autograder.common.pages import templates_of
from autograder.common.results import Result
from autograder.course.downloads.choosing import ChosenFile
from autograder.course.rules.policy import Policy
from autograder.course.sheets.gradebooks import Gradebook
from autograder.course.sheets.marks import HEADER, Mark, version_of
from autograder.course.sheets.tables import csv_text, points_text
from autograder.gradebook.class_work import ClassWork
from autograder.gradebook.grades.student_grade import StudentGrade, with_overrides
from autograder.gradebook.reports import exports, wording
from autograder.gradebook.reports.annotated import notes_for
from autograder.gradebook.reports.excerpts import excerpts
from autograder.gradebook.reports.feedback_zip import Parcel, write_feedback_zip
from autograder.gradebook.reports.insights import Insights
from autograder.gradebook.reports.listing import listing
from autograder.gradebook.reports.stored_html import renderer_for
from autograder.gradebook.store.records import Change, GradeHistory, Outline, Record
from autograder.gradebook.store.result_cache import ResultCache


class Publisher:
    def __init__(self, cache: ResultCache, outline: Outline, policy: Policy, notice: str) -> None:
        self.cache, self.out, self.outline, self.policy = cache, cache.out, outline, policy
        self._pages = templates_of("autograder.gradebook.reports")
        self._pages.globals.update(homework=outline, policy=policy, notice=notice, wording=wording)
        self._parcels: dict[str, Parcel] = {}
        rendered = renderer_for(self.out)
        self._pages.filters.update(
            points=lambda value: points_text(value, 2),
            clock=self._clock,
            rendered=rendered,
            prompt=lru_cache(None)(lambda id: rendered(outline.prompts.get(id, ""))),
        )

    def _clock(self, when: datetime | None) -> str:
        if when and when.tzinfo and self.policy.zone:
            when = when.astimezone(self.policy.zone)
        return f"{when:%Y-%m-%d %H:%M %Z}".strip() if when else ""

    def _render(self, template: str, **values: Any) -> str:
        return self._pages.get_template(template).render(values)

    def _stream(self, name: str, template: str, **values: Any) -> None:
        with self.out.replacing(name) as stream:
            page = self._pages.get_template(template).stream(values)
            page.enable_buffering(1000)
            page.dump(stream, "utf-8", "replace")

    def write_student(self, grade: StudentGrade, result: Result, record: Record) -> None:
        folder = self.out.path / "students" / grade.id
        folder.mkdir(parents=True, exist_ok=True)
        results = msgspec.json.encode(exports.results_of(grade, result, self.policy))
        self.out.write(folder / "results.json", msgspec.json.format(results))
        self.out.write(folder / "feedback.html", self._feedback(grade, result, record))
        cells = listing(with_overrides(result, grade.marks), record)
        self.out.write(
            folder / "code.html", self._render("code.html", s=grade, result=result, cells=cells)
        )

    def _shown(self, grade: StudentGrade, result: Result) -> Result:
        return with_overrides(self.policy.for_student(result), grade.marks)

    def _feedback(self, grade: StudentGrade, result: Result, record: Record | None) -> str:
        shown = self._shown(grade, result)
        code = {
            q.id: excerpts(q, record, self.outline.prompts.get(q.id, ""))
            for q in shown.questions
            if record and (q.status != "correct" or q.id in grade.marks)
        }
        return self._render("feedback.html", s=grade, result=shown, code=code)

    def add_feedback(
        self,
        members: Sequence[StudentGrade],
        shared: StudentGrade,
        choice: ChosenFile,
        result: Result,
    ) -> None:
        """Note what goes into feedback.zip. On a platform, a group gets one page: `shared`'s."""
        submission, file = shared.submission, choice.upload.file
        is_canvas, students = submission.owner[0] == "canvas", self.out.path / "students"
        name = file.parts[0] if is_canvas else f"{submission.return_folder}/feedback.html"
        if not (is_canvas or submission.return_folder):
            for member in members:
                name = f"{member.id}/feedback.html"
                self._parcels[name] = Parcel(member.id, name, students / name)
            return
        page = students / shared.id / "feedback.html"
        if len(members) > 1:
            page = page.with_name("group.html")
            self.out.write(page, self._feedback(shared, result, self.cache.record(shared.key)))
        parcel = Parcel(submission.id, name, page)
        if is_canvas:
            notes = notes_for(shared, self._shown(shared, result), self.outline, self.policy)
            parcel = parcel._replace(file=file, notes=notes, key=shared.key)
        self._parcels[name] = parcel

    def write_feedback_zip(self) -> list[str]:
        """Write feedback.zip, and return a warning if anyone had to be left out."""
        parcels = [self._parcels[name] for name in sorted(self._parcels)]
        if not (left_out := write_feedback_zip(self.out, parcels)):
            return []
        return [
            "Canvas returns feedback as a file of the kind that was handed in, so feedback.zip has "
            f"none for {', '.join(left_out)}. Attach their feedback.html to a comment instead."
        ]

    def remove_others(self, grades: Sequence[StudentGrade], before: GradeHistory) -> int:
        """Remove the pages of students who were only in earlier runs. Return how many."""
        present = {grade.id for grade in grades if grade.key}
        students = self.out.path / "students"
        gone = [f for f in students.iterdir() if f.name in before.entries and f.name not in present]
        for folder in gone:
            shutil.rmtree(folder)
        return len(gone)

    def write_upload(
        self, gradebook: Gradebook | None, grades: Sequence[StudentGrade], allow_pending: bool
    ) -> list[str]:
        """Write the upload, delete any stale one, and return what to tell the TA."""
        lines: list[str] = []
        if gradebook:
            content, lines = exports.upload(gradebook, grades, self.policy, allow_pending)
            self.out.write(gradebook.file_name, content)
        for name in {"upload.csv", "upload.xls"} - {gradebook.file_name if gradebook else ""}:
            (self.out.path / name).unlink(missing_ok=True)
        return lines

    def write_marking(
        self, grades: Sequence[StudentGrade], marks: Mapping[str, Mapping[str, Mark]]
    ) -> list[str]:
        """Write a page for each written question, and rows to mark them in. Return warnings."""
        firsts = [s for s in grades if s.key and s.student is s.submission.students[0]]
        rows: list[Sequence[str | float | None]] = []

        def answers(id: str) -> Iterator[tuple[StudentGrade, str]]:
            for grade in firsts:
                if record := self.cache.record(grade.key):
                    text, owner = record.result.written.get(id, ""), grade.submission
                    if id not in marks.get(owner.id, {}) and self.policy.written[id]:
                        who = ", ".join(filter(None, (member.name for member in owner.students)))
                        rows.append(
                            (owner.id, id, "", "", who, self.policy.written[id], version_of(text))
                        )
                    yield grade, text

        for id in self.outline.written:
            (self.out.path / "written").mkdir(exist_ok=True)
            self._stream(f"written/{id}.html", "written.html", question=id, answers=answers(id))
        sheets = self.out.marks_sheets()
        if sheets and not rows:
            return []
        names = chain(["marks.csv"], (f"marks_{number}.csv" for number in count(2)))
        name = next(name for name in names if self.out.path / name not in sheets)
        # Without the byte-order mark, Excel garbles names.
        self.out.write(name, csv_text([HEADER, *rows]).encode("utf-8-sig"))
        return [f"New answers to mark: {len(rows)}. Their rows are in {name}."] if sheets else []

    def write_class(
        self,
        work: ClassWork,
        grades: Sequence[StudentGrade],
        changes: Sequence[Change],
        warnings: Sequence[str],
    ) -> None:
        self.out.write("grades.csv", csv_text(exports.grade_rows(grades, self.policy)))
        self.out.write("changes.csv", csv_text(exports.change_rows(changes)))
        script = self._render("index.js")
        self._stream(
            "index.html",
            "index.html",
            grades=grades,
            insights=Insights(grades, self.policy, self.cache, self.outline),
            typeset_hint=typeset_hint,
            changes=[change for change in changes if change.when == changes[-1].when],
            warnings=warnings,
            intake=work.intake,
            passed_over=[(s.id, file.passed_over) for s, file, _ in work.files if file.passed_over],
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
