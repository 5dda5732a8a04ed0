"""A table as a DataFrame, since pandas makes short assertions."""

import pandas as pd


def frame_of(table):
    return pd.DataFrame(
        {name: pd.Series(column, dtype=column.dtype) for name, column in table.values.items()}
    )
