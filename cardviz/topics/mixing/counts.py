"""Read a class's pile counts as they are pasted from a spreadsheet."""

import csv
import re

from cardviz.cards.notation import tidy
from cardviz.cards.parse import list_faults

_NUMBER = re.compile(r"-?[0-9]{1,18}([.,][0-9]+)?")
_SUMMARY = re.compile(r"(?i)(total|sum|mean|average|avg|median)\W*")
_SUMMARY_OR_NAME = re.compile(r"(?i)(mode|min|max)\W*")
_TITLE = re.compile(r"(?i)\b(piles?|class|group|section|week|lesson|lab|table|sheet)\b")
_NUMBER_LIKE = re.compile(r"(?i)[0-9]|\b(eight|nine|ten|eleven|twelve|\w{3,5}teen)\b")
_NONE_FOUND = "No pile counts were found. Paste one number a deck, such as: 11 13 10"
_TALLY = re.compile(r"(?i)freq|tally|how many|students|people|decks|times|^count$")


def parse_counts(text: str, *, cards: int = 52) -> list[int]:
    """Read pile counts from a row, a column, or a table with names and headings.

    >>> parse_counts("Seat\\tPiles\\n1\\t11\\n2\\t13\\n"), parse_counts("12, 10, 11")
    ([11, 13], [12, 10, 11])
    """
    if not isinstance(text, str):
        raise TypeError(f"Expected pasted text such as '11 13 10', not {type(text).__name__}.")
    rows = _rows(tidy(text))
    data = [number for number, cells in rows.items() if _is_data(cells)]
    if not data:
        raise ValueError(_NONE_FOUND)
    above = [number for number in rows if number < data[0]]
    # Below a table's own heading every row is data, even one with no number in it.
    headings = [n for n in above if any(map(_is_about_piles, rows[n][1:]))] or above or [0]
    heading = rows.get(headings[-1], [])
    rows = {number: cells for number, cells in rows.items() if number > headings[-1]}
    labelled = [cells for cells in rows.values() if _is_about_piles(cells[0])]
    if len(labelled) == 1 or (len(rows) == 1 and not any(map(_is_about_piles, heading[1:]))):
        row = labelled[0] if labelled else rows[data[0]]
        named = bool(labelled) or not _NUMBER_LIKE.search(row[0])
        entries = [(f"Entry {i}", cell) for i, cell in enumerate(row[named:], 1)]
    else:
        column = _count_column(heading, list(rows.values()))
        entries = [(f"Line {n}", "".join(row[column : column + 1])) for n, row in rows.items()]

    counts, faults = [], []
    for where, cell in entries:
        number = re.fullmatch(r"([0-9]{1,9})([.,]0+)?", cell)
        if number and 1 <= int(number[1]) <= cards:
            counts.append(int(number[1]))
        elif cell:
            faults.append(f"{where}: {cell[:30]!r} is not a pile count from 1 to {cards}.")
    if faults or not counts:
        raise ValueError(list_faults(faults) or _NONE_FOUND)
    return counts


def _rows(text: str) -> dict[int, list[str]]:
    """Cells by line number, without blank rows and summaries. Above those, Max is a student."""
    if tally := re.search(r"(?i)\b[0-9]+ ?[x×*] ?[0-9]+\b", text):
        raise ValueError(f"{tally[0]!r} looks like a tally. Write one number for each deck.")
    rows, summing_up = {}, False
    lines = text.splitlines()
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    for number, line in enumerate(lines, 1):
        if any(cells := _cells(line, delimiter if delimiter in line else " ")):
            if _SUMMARY.fullmatch(cells[0]):
                summing_up = True
            elif not (summing_up and _SUMMARY_OR_NAME.fullmatch(cells[0])):
                rows[number] = cells
    return rows


def _is_data(cells: list[str]) -> bool:
    """A mistyped count is data, so that it is refused and not skipped as a heading."""
    if sum(map(bool, cells)) == 1 and _TITLE.search("".join(cells)):
        return False
    return any(_NUMBER.fullmatch(c) or (_NUMBER_LIKE.search(c) and len(c) < 9) for c in cells)


def _is_about_piles(cell: str) -> bool:
    return "pile" in cell.lower()


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise ValueError(f"This doesn't look like a spreadsheet's text: {error}.") from None
    if delimiter == " ":  # a name may have spaces in it
        words = [cell for cell in cells if not _NUMBER.fullmatch(cell)]
        if _TITLE.match(line) and len(cells) == 2 and not _is_about_piles(line):
            return [line.strip()]  # such as "Group 3"
        if words and cells[: len(words)] == words:
            cells = [" ".join(words), *cells[len(words) :]]
    return [cell.strip() for cell in cells]


def _count_column(heading: list[str], rows: list[list[str]]) -> int:
    numeric = {i for row in rows for i, cell in enumerate(row) if _NUMBER.fullmatch(cell)}
    named = [i for i, cell in enumerate(heading) if _is_about_piles(cell)]
    if len(numeric) <= 1:
        column = max(numeric or named, default=0)
        name = "".join(heading[column : column + 1])
        if "riffle" in name.lower() and not _is_about_piles(name):
            raise ValueError(f"The only numbers are headed {name!r}. Paste the pile counts.")
        return column
    tallies = any(_TALLY.search(cell) for cell in heading if not _is_about_piles(cell))
    if len(named) == 1 and len(heading) > max(numeric) and not tallies:
        return named[0]
    raise ValueError(
        "There are several columns of numbers, so it isn't clear which are the pile counts. "
        "Paste that column alone, with one number for each deck."
    )
