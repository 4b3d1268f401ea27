"""The typeset report: Python chooses the content, and `report.typ` lays it out."""
