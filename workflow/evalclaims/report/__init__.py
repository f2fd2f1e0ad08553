"""Stored tables as text for people: the terminal, the HTML report and exports."""
