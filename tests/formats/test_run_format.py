"""The journal of an interrupted run. Once released a sample is never edited: a new format gets a new one."""

from pathlib import Path

from hexspine.core.table import Loss
from hexspine.play import journal

SAMPLE = Path(__file__).with_name("run-1.jsonl")


def test_a_journal_in_format_1_is_read_and_written_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "program_version", lambda: "sample")
    notes = list(journal.Journal(SAMPLE, print).notes())
    assert [each.number for note in notes for each in note.rounds] == [2, 1, 3]
    assert notes[0].rounds[0].outcomes[0].losses == (Loss(1, "half of a 4-4-7", "LMG"),)
    copy = journal.Journal(tmp_path / "run.jsonl", print)
    for note in notes:
        copy.add(note)
    assert (tmp_path / "run.jsonl").read_text() == SAMPLE.read_text().rstrip()
