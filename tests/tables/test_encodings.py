import pytest

from gbdt_app.locales import Translator
from gbdt_app.tables import ENCODINGS, ReadOptions, read_table
from gbdt_engine._errors import InputError
from tests.frames import frame_of

TRADITIONAL = "天氣,氣溫,打球\n晴天,30,不要\n下雨,20,要\n"
TABLES = {
    "big5": TRADITIONAL,
    "gb18030": "天气,气温,打球\n晴天,30,不要\n下雨,20,要\n",
    "cp932": "天気,気温,遊ぶ\n晴れ,20,はい\n雨,12,いいえ\n",
    "euc-jp": "天気,気温,遊ぶ\n晴れ,20,はい\n雨,12,いいえ\n",
    "cp949": "날씨,기온,운동\n맑음,20,예\n비,12,아니오\n",
    "windows-1252": "météo,température,sortie\nensoleillé,20,oui\npluie,12,non\n",
}


@pytest.mark.parametrize("encoding", TABLES)
def test_a_small_table_shows_its_encoding_and_the_note_quotes_a_word(encoding):
    reading = read_table(TABLES[encoding].encode(encoding))
    assert reading.table == read_table(TABLES[encoding].encode()).table
    [note] = reading.notes
    assert (note.code, note.details["text"]) == ("encoding_guessed", reading.table.names[0])
    assert reading.assumed.encoding == note.details["encoding"]
    assert reading.assumed.encoding in ENCODINGS


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_offered_encoding_works_and_has_a_name(encoding):
    assert read_table("a,b\n1,2\n".encode(encoding), options=ReadOptions(encoding=encoding)).table.names == (
        "a",
        "b",
    )
    assert encoding.upper() in Translator()(f"encoding.{encoding}")


def test_big5_whose_second_byte_is_a_separator():
    assert "四".encode("big5").endswith(b"|")
    table = read_table("四季|功課\n春天|1\n夏天|2\n".encode("big5")).table
    assert table.names == ("四季", "功課")


def test_chinese_far_down_a_file():
    data = ("x,y\n" + "1,a\n" * 49_000 + "2,其他\n").replace("a", "abc").encode()
    assert frame_of(read_table(data).table)["y"].iloc[-1] == "其他"


def test_one_bad_byte_in_a_chosen_encoding_does_not_garble_the_rest():
    data = "年齡,喜歡顏色\n1,藍色\n2,".encode() + b"\xff\n"
    reading = read_table(data, options=ReadOptions(encoding="utf-8"))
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
