import tracemalloc

import pytest

from gbdt_app.tables import check_size, limits, read_table
from gbdt_engine._errors import InputError


def table_of(rows, columns):
    header = ",".join(f"c{number}" for number in range(columns))
    return f"{header}\n".encode() + (b"1," * (columns - 1) + b"1\n") * rows


@pytest.mark.slow
def test_the_largest_tables_are_read():
    assert len(read_table(table_of(limits.MAX_ROWS, 2)).table) == limits.MAX_ROWS
    assert len(read_table(table_of(2, limits.MAX_COLUMNS)).table.names) == limits.MAX_COLUMNS
    check_size(20_000, 50)


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: bytes(limits.MAX_FILE_BYTES + 1), "file_too_large"),
        (lambda: table_of(limits.MAX_ROWS + 1, 2), "too_many_rows"),
        (lambda: b"\n" * 2_000_000, "too_many_rows"),
        (lambda: table_of(2, limits.MAX_COLUMNS + 1), "too_many_columns"),
        (lambda: b"1," * 1_000_000, "too_many_columns"),
        (lambda: table_of(limits.MAX_CELLS // 100 + 1000, 100), "too_many_cells"),
        (lambda: b"a,b\n1," + b"x" * 200_000, "cell_too_long"),
    ],
)
def test_past_a_limit(make, code):
    with pytest.raises(InputError) as refusal:
        read_table(make())
    assert refusal.value.code == code


@pytest.mark.parametrize("line_end", [b"\n", b"\r", b"\r\n"])
def test_millions_of_rows_are_refused_before_they_are_split(line_end):
    data = (b"1,2" + line_end) * 2_000_000
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="too many rows"):
            read_table(data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * len(data)  # a string for each line would take over ten times the file
