"""Turns the files of a findings folder into report.md and report.html."""
