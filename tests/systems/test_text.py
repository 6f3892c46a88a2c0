"""Each system has its own iconv and streams, and must read the same text. Python is the judge."""

import subprocess

import pytest
from support.program import PROGRAM, run
from support.small_project import TABLE, put, succeeds

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def test_the_standard_streams_carry_exact_bytes():
    sql = "CREATE OR REPLACE TABLE d.a AS\nSELECT 'é\x1a日本' AS x\n".encode()
    done = subprocess.run([PROGRAM, "-"], input=sql, capture_output=True)
    assert "SELECT 'é\x1a日本' AS x\n".encode() in done.stdout
    assert b"\r" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "encoding",
    ["latin-1", "iso-8859-2", "iso-8859-15", "cp1250", "cp1251", "cp1252", "cp437", "koi8-r"],
)
def test_each_byte_of_an_encoding(encoding):
    text = bytes(range(128, 256)).decode(encoding, "ignore")
    put({"a.sql": TABLE.format("a", f"'{text}'").encode(encoding)})
    assert f"'{text}'" in succeeds("sql/a.sql", f"--encoding={encoding}").stdout


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-16", "é😀"),
        ("utf-16-be", "é😀"),
        ("utf-32", "é😀"),
        ("shift_jis", "日本表\\n~"),
        ("gbk", "汉字"),
        ("big5", "漢字"),
        ("euc-kr", "한글"),
    ],
)
def test_an_encoding_of_several_bytes(encoding, text):
    put({"a.sql": TABLE.format("a", f"'{text}'").encode(encoding)})
    assert f"'{text}'" in succeeds("sql/a.sql", f"--encoding={encoding}").stdout


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_with_no_mark_the_low_byte_comes_first(encoding):
    put({"a.sql": TABLE.format("a", "'é'").encode(f"{encoding}-le")})
    assert "'é'" in succeeds("sql/a.sql", f"--encoding={encoding}").stdout


@pytest.mark.parametrize("encoding", ["ascii", "shift_jis", "utf-16le"])
def test_bad_bytes_are_not_repaired(encoding):
    put({"a.sql": b"SELECT '\x81'"})
    done = run("sql", "--dry-run", f"--encoding={encoding}")
    assert done.returncode == 1 and "a.sql" in done.stderr
