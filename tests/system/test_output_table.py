"""Outputs as people see them."""

import pytest

from tandem._verdict import output_text


@pytest.mark.parametrize("whole", ["0x" + "00" * 32, "0x" + "00" * 15 + "ab" * 40, "0" * 80])
def test_a_short_output_or_a_short_run_stays_whole(whole):
    assert output_text(whole) == whole


def test_leading_zero_bytes_are_counted():
    assert output_text("0x" + "00" * 31 + "0a00") == "0x0a00 (after 31 zero bytes)"
    assert output_text("0x" + "00" * 33) == "33 zero bytes"


def test_the_table_and_the_report_count_them_and_the_json_has_them(cli, tmp_path):
    whole = cli("run", "hasan", "--json", "-").json["outputs"]["x"]
    assert whole.startswith("0x" + "00" * 51 + "06b4")
    short = f"0x{whole[104:]} (after 51 zero bytes)"
    assert short in cli("run", "hasan", "--report", tmp_path / "run.html").out
    assert short in (tmp_path / "run.html").read_text("utf-8")
