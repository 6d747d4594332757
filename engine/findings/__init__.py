"""Topics against the other columns: what is said most, by whom, at what cost and when.

`Findings` holds the evidence. Each finding is a file that turns it into a `Section`, and
`summary.SECTIONS` lists them for the page, the workbook and the report.
"""
