"""Reports: one offline HTML page on a run, or on several."""

from engine.report.writing import Report, write_report

__all__ = ["Report", "write_report"]
