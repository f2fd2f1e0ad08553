"""A file's cells as a table with named columns, before any meaning is given to them.

The index holds each row's line (or row, or record) number, for error messages.
"""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from evalclaims.data.columnar import read_columns, streamable
from evalclaims.data.store import stored_record
from evalclaims.errors import InputError, NotResultsError, listing, require_known
from evalclaims.sources import files
from evalclaims.sources.notes import Notes
from evalclaims.sources.options import ReadOptions
from evalclaims.sources.tables.headers import is_familiar

MOST_SHEET_CELLS = 50_000_000
MOST_NESTING = 50
Row = tuple[int, list[Any]]
FORMATS = "Give CSV, TSV, Parquet, JSON Lines, JSON records, xlsx or a harness's logs"


def read_grid(path: Path, options: ReadOptions, notes: Notes) -> pd.DataFrame:
    """Detect the format from the content."""
    start = files.head(path)
    if start.startswith(b"PAR1"):
        return _parquet(path)
    if start.startswith(b"PK\x03\x04"):
        return _under_header(_sheet_rows(path, options.sheet), path, options, notes)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or encrypted workbook", "Save it as plain xlsx", path)
    text = _decoded(files.read_bytes(path), path, options.encoding, notes)
    if re.match(r"\s*(\{|\[\s*[{\[\]])", text):
        return _records(text, path)
    return _under_header(_delimited_rows(text, path), path, options, notes)


def _parquet(path: Path) -> pd.DataFrame:
    with files.opened(path) as file:
        zipped = not isinstance(file, io.BufferedReader)
    try:
        source = io.BytesIO(files.read_bytes(path)) if zipped else path
        schema = pq.read_schema(source)
        stored_record(schema, path)
        plain = streamable(schema)
        # Pandas' own columns for a stored index need its metadata, which only it applies.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        others = [name for name in schema.names if name not in plain or name in index]
        column_names(schema.names, path)
        table = pq.ParquetFile(source).read(others)
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        grid = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get, split_blocks=True)
        grid = grid.reset_index(drop=grid.index.name is None and grid.index.dtype.kind == "i")
        streamed = read_columns(source, [name for name in plain if name not in index])
        grid = pd.concat([part for part in (grid, streamed) if part.shape[1]] or [grid], axis=1)
        place = {name: at for at, name in enumerate(schema.names)}
        grid = grid[sorted(grid, key=lambda n: -1 if n in index else place.get(n, len(place)))]
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise InputError(
            f"it cannot be read as Parquet ({error})", "Write or copy it again", path
        ) from None
    grid.attrs, grid.index = {}, pd.RangeIndex(1, len(grid) + 1)
    return grid.set_axis(column_names(list(grid.columns), path), axis=1)


def _decoded(content: bytes, path: Path, encoding: str | None, notes: Notes) -> str:
    try:
        text = content.decode(encoding or files.unicode_encoding(content))
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        # Text that is UTF-8 in part is damaged, not another encoding.
        part_utf8 = not content.decode("utf-8", "ignore").isascii()
        text = content.decode("cp1252", "replace")
        if encoding or part_utf8 or "\ufffd" in text:
            raise InputError(
                f"it is not valid {encoding or 'UTF-8'} text",
                f"Set `encoding`, or save it as UTF-8. {FORMATS}",
                path,
                f"line {line}",
            ) from None
        notes.warn(f"{path.name} is not UTF-8 and was read as Windows-1252; else set `encoding`.")
    if "\0" in text:
        raise InputError("it is not a text file", FORMATS, path)
    return text.lstrip("\ufeff").rstrip("\x1a")


def _records(text: str, path: Path) -> pd.DataFrame:
    lines = [(i, line) for i, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]
    if len(lines) > 1 and lines[0][1].rstrip().endswith("}") and text.lstrip().startswith("{"):
        numbered = {i: files.parse_json(line, path, f"line {i}") for i, line in lines}
    else:
        numbered = dict(enumerate(_record_list(files.parse_json(text, path), path), 1))
    for number, record in numbered.items():
        if not isinstance(record, dict):
            raise InputError("it is not a JSON object", "Write a record", path, f"row {number}")
    flat = [dict(_flattened(record, path)) for record in numbered.values()]
    return pd.DataFrame(flat, index=list(numbered), dtype=object)


def _record_list(value: Any, path: Path) -> list[Any]:
    if isinstance(value, list):
        return value
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1:
        # What stands beside the list, such as the model's name, holds for each record.
        shared = {key: v for key, v in value.items() if not isinstance(v, list | dict)}
        return [shared | record if isinstance(record, dict) else record for record in lists[0]]
    if not any(isinstance(inner, dict | list) for inner in value.values()):
        return [value]
    raise NotResultsError(
        "the JSON is neither a list of records nor a known log",
        "Convert it to one record for each model and item, or model and task",
        path,
    )


def _flattened(record: dict, path: Path, prefix: str = "", depth: int = 0) -> Iterator[tuple]:
    if depth > MOST_NESTING:
        raise InputError(f"a record is nested over {MOST_NESTING} deep", "Flatten it", path)
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, path, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key.strip(), value


def _delimited_rows(text: str, path: Path) -> list[Row]:
    csv.field_size_limit(files.ALWAYS_ALLOWED)
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text)
    if declared:
        text = text[declared.end() :]
    delimiter = declared[1] if declared else max("\t;|,", key=lambda d: _regularity(text, d))
    reader = _reader(text, delimiter)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"the quotes do not match ({error})",
            'Close the quote, and write a quote inside a cell as ""',
            path,
            f"line {line}",
        ) from None
    return rows


def _reader(text: str, delimiter: str, strict: bool = True) -> Any:
    if strict and re.search(r'" +[\r\n' + re.escape(delimiter) + "]", text):
        # Spaces after a closing quote are harmless, but the strict reader refuses them.
        strict = text.count('"') % 2 == 1
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _regularity(text: str, delimiter: str) -> tuple[bool, float]:
    """Whether a delimiter gives a familiar header, and the share of rows it splits alike."""
    rows = [row for row in islice(_reader(text[: 1 << 20], delimiter, False), 200) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    familiar = any(len(row) > 1 and any(map(is_familiar, row)) for row in rows[:20])
    return familiar, max(widths.values(), default=0) / max(len(rows), 1)


def _sheet_rows(path: Path, name: str | None) -> list[Row]:
    values, formulas = (_worksheet(path, name, cached) for cached in (True, False))
    if values.max_row * values.max_column > MOST_SHEET_CELLS:
        raise InputError(
            f"the sheet spans over {MOST_SHEET_CELLS:,} cells", "Delete stray far cells", path
        )
    rows = []
    for number, cells in enumerate(values.iter_rows(), 1):
        for cell in cells:
            uncached = cell.value is None and cell.data_type == "n"
            if uncached and formulas[cell.coordinate].data_type == "f":
                raise InputError(
                    "the formula has no stored value",
                    "Open the workbook in a spreadsheet program and save it",
                    path,
                    f"cell {cell.coordinate}",
                )
        rows.append((number, [_shown(cell) for cell in cells]))
    for merged in values.merged_cells.ranges:
        top = rows[merged.min_row - 1][1][merged.min_col - 1]
        for _, cells in rows[merged.min_row : merged.max_row]:
            cells[merged.min_col - 1] = top
    return rows


def _shown(cell: Any) -> Any:
    """A number formatted as 000 is an id with leading zeros."""
    if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value


def _worksheet(path: Path, name: str | None, cached: bool) -> Any:
    import openpyxl  # slow to import, and few runs need it

    content = io.BytesIO(files.read_bytes(path))
    try:
        files.check_archive(zipfile.ZipFile(content), path)
        with warnings.catch_warnings(action="ignore"):  # of styles and charts that it drops
            book = openpyxl.load_workbook(content, data_only=cached)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in any of openpyxl's parsers
        raise InputError(f"it cannot be read as xlsx ({error})", FORMATS, path) from None
    sheets = {s.title: s for s in book.worksheets if s.max_row > 1 and s.max_column > 1}
    if name is not None:
        require_known(name, sheets, "sheet with a table named", f"{path}, sheet")
        return sheets[name]
    visible = [s for s in sheets.values() if s.sheet_state == "visible"]
    if len(visible) != 1:
        remedy = f"Set `sheet` to one of {listing(sheets)}" if sheets else FORMATS
        raise InputError(f"it has {len(visible)} sheets with a table", remedy, path)
    return visible[0]


def _filled(cells: list[Any]) -> int:
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)


def _under_header(rows: list[Row], path: Path, options: ReadOptions, notes: Notes) -> pd.DataFrame:
    """Find the header among titles and blank rows, and keep the rows below it."""
    rows = [row for row in rows if any(row[1]) or _filled(row[1])]
    at = _header_position(rows, options)
    if at is None:
        raise InputError("it holds no table of two or more columns", FORMATS, path)
    header, body = rows[at][1], [row for row in rows[at + 1 :] if row[1] != rows[at][1]]
    if at:
        notes.note(f"{path.name}: the header is on line {rows[at][0]}; the text above is ignored.")
    if len(body) < len(rows) - at - 1:
        notes.note(f"{path.name}: repeats of the header are ignored.")
    width, kept, remarks, short = len(header), {}, [], []
    for line, cells in body:
        if len(cells) > width and _filled(cells[width:]):
            raise InputError(
                f"it has {len(cells)} cells and the header has {width}",
                "Quote cells that hold the separator, such as decimal commas",
                path,
                f"line {line}",
            )
        # Checking the ends first keeps the usual, full row cheap.
        sparse = len(cells) < 2 or not (
            str(cells[0] or "").strip() and str(cells[-1] or "").strip()
        )
        filled = _filled(cells) if sparse else 2
        if filled == 1 and (width > 2 or len(cells) == 1):
            remarks.append(line)
        elif filled:
            kept[line] = cells[:width] + [None] * (width - len(cells))
            if len(cells) < width:
                short.append(line)
    if remarks:
        notes.warn(f"{path.name}: left out lines with one cell only: {listing(remarks)}.")
    if short:
        notes.warn(f"{path.name}: the last cells are missing on lines {listing(short)}.")
    grid = pd.DataFrame(list(kept.values()), list(kept), column_names(header, path), object)
    unnamed = [name for name, cell in zip(grid, header, strict=True) if not _filled([cell])]
    return grid.drop(columns=[name for name in unnamed if not _filled(list(grid[name]))])


def _header_position(rows: list[Row], options: ReadOptions) -> int | None:
    counts = [_filled(cells) for _, cells in rows[:100]]
    widest = max(counts, default=0)
    mapped = {name.casefold() for names in options.columns.values() for name in names}
    for position, (_, cells) in enumerate(rows[:100]):
        known = sum(is_familiar(str(c)) or str(c).strip().casefold() in mapped for c in cells)
        if (known and counts[position] >= max(2, widest - 1)) or known >= 2:
            return position
    return next((i for i, count in enumerate(counts) if count >= max(2, widest - 1)), None)


def column_names(header: list[Any], path: Path) -> list[str]:
    names = [
        " ".join(str(cell).split()) if _filled([cell]) else f"column {number}"
        for number, cell in enumerate(header, 1)
    ]
    twice = [name for name, count in Counter(names).items() if count > 1]
    if twice:
        raise InputError(f"two columns are named {listing(twice)}", "Rename one", path, "header")
    return names
