import pytest

from gbdt_app.tables import ReadOptions, read_table
from gbdt_engine._errors import InputError

TRADITIONAL = [
    "年齡,喜歡",
    "身高,體重",
    "編號,好瓜",
    "性別,y",
    "天氣,溫度",
    "特徵四,類別",
    "價格,面積",
    "x,年",
    "x,標籤",
    "標籤,類別",
    "票價,y",
]
SIMPLIFIED = [
    "年龄,喜欢",
    "身高,体重",
    "编号,好瓜",
    "性别,y",
    "天气,温度",
    "特征四,类别",
    "价格,面积",
    "x,年",
    "楼层,y",
    "x,值",
    "女,y",
]
WESTERN = ["Größe,Preis", "café,y", "âge,préféré", "temp °C,y", "año,niño", "£,€", "µL,y", "ação,Müller"]


@pytest.mark.parametrize(
    ("header", "encoding"),
    [(header, "big5") for header in TRADITIONAL]
    + [(header, "gb18030") for header in SIMPLIFIED + TRADITIONAL]
    + [(header, "windows-1252") for header in WESTERN],
)
def test_a_header_alone_shows_the_encoding(header, encoding):
    reading = read_table(f"{header}\n1,2\n3,4\n".encode(encoding))
    assert (",".join(reading.table.names), reading.assumed.encoding) == (header, encoding)


def test_big5_whose_second_byte_is_a_separator():
    assert "四".encode("big5").endswith(b"|")
    table = read_table("四季|功課\n春天|1\n夏天|2\n".encode("big5")).table
    assert table.names == ("四季", "功課")


def test_gbk_that_is_also_valid_utf8():
    data = "x,小时\n1,2\n3,4\n".encode("gbk")
    assert data.decode("utf-8")
    assert read_table(data).table.names == ("x", "小时")


def test_chinese_far_down_a_file():
    data = ("x,y\n" + "1,a\n" * 10_000 + "2,其他\n").encode("gbk")
    assert read_table(data).table.frame["y"].iloc[-1] == "其他"


def test_one_bad_byte_does_not_garble_the_rest():
    reading = read_table("年齡,喜歡顏色\n1,藍色\n2,".encode() + b"\xff\n")
    assert reading.table.names == ("年齡", "喜歡顏色")
    assert [(note.code, note.details["line"]) for note in reading.notes if note.warning] == [
        ("damaged_text", 3)
    ]


def test_a_chosen_encoding_is_obeyed():
    data = "имя,y\n1,2\n".encode("cp1251")
    assert read_table(data, options=ReadOptions(encoding="cp1251")).table.names == ("имя", "y")


@pytest.mark.parametrize(
    ("encoding", "code"),
    [("utf-8", "wrong_encoding"), ("klingon", "unknown_read_option"), ("zip", "unknown_read_option")],
)
def test_an_encoding_that_cannot_work_is_refused(encoding, code):
    with pytest.raises(InputError) as refusal:
        read_table("年齡,y\n1,2\n".encode("big5"), options=ReadOptions(encoding=encoding))
    assert refusal.value.code == code
