"""A run passes only if it fails exactly where its list says."""

import tempfile
import unittest
from pathlib import Path

from harness.expected import Expected
from harness.report import Failure, Report

REFUSED = Failure("unsupported: point-size", "a message that quotes the case")


def report_of(**failures: Failure | None) -> Report:
    report = Report()
    for name, failure in failures.items():
        report.check("group", name, failure)
    return report


def list_of(*names: str) -> Expected:
    return Expected("score wgsl", {("verdict", name): REFUSED.reason for name in names})


class ExpectedTest(unittest.TestCase):
    def test_a_listed_failure_is_no_surprise(self) -> None:
        self.assertEqual(list_of("a").surprises(report_of(a=REFUSED, b=None), is_whole=True), [])

    def test_each_change_is_a_surprise(self) -> None:
        for report, words in [
            (report_of(a=REFUSED, b=REFUSED), "a new failure"),
            (report_of(a=None), "but passes"),
            (report_of(a=Failure("another interface")), "in another way"),
            (report_of(b=None), "was not tried"),
        ]:
            (surprise,) = list_of("a").surprises(report, is_whole=True)
            self.assertIn(words, surprise)

    def test_only_a_measure_with_a_label_is_listed(self) -> None:
        report = report_of(a=None)
        report.measure("title", "a", REFUSED)
        self.assertEqual(list_of().surprises(report, is_whole=True), [])
        report.measure("title", "a", REFUSED, "naga")
        self.assertEqual(len(list_of().surprises(report, is_whole=True)), 1)

    def test_a_sample_answers_only_for_its_cases(self) -> None:
        expected = list_of("a", "b")
        self.assertEqual(expected.surprises(report_of(a=REFUSED), is_whole=False), [])
        expected.update(report_of(a=None, c=REFUSED), is_whole=False)
        self.assertEqual(expected, list_of("b", "c"))

    def test_a_list_keeps_names_and_reasons_alone(self) -> None:
        expected = list_of("gone")
        expected.update(report_of(a=REFUSED), is_whole=True)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "list.tsv")
            expected.write(path)
            self.assertEqual(Expected.read(path), list_of("a"))
            self.assertNotIn(REFUSED.detail, path.read_text())

    def test_a_crash_and_an_empty_run_always_fail(self) -> None:
        self.assertEqual(report_of(a=REFUSED).fatal_faults(), [])
        self.assertEqual(len(report_of(a=Failure("crash", is_fatal=True)).fatal_faults()), 1)
        self.assertEqual(len(report_of().fatal_faults()), 1)
