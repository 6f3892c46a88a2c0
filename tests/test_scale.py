"""Large and hostile shapes. None is timed, but quadratic work on these would never finish."""

import pytest
from support.program import DEFAULTS, EVERY_OPT_IN, ROOT, convert, read_files, report_of, run

N = 100_000


def codes(report):
    return {warning["code"] for warning in report["warnings"]}


@pytest.mark.threads
@pytest.mark.parametrize("flags", [[], ["--order=flow", *EVERY_OPT_IN]])
def test_any_number_of_threads_gives_the_same_bytes(tmp_path, flags):
    results = []
    for jobs in (1, 2, 7):
        (tmp_path / str(jobs)).mkdir()
        conversion = convert(tmp_path / str(jobs), ROOT / "tests/cases", *flags, f"-j{jobs}")
        del conversion.report["elapsed_seconds"]
        results.append((read_files(conversion.definitions, "*"), conversion.report))
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [("(", ")"), ("(SELECT ", ")"), ("f(", ")"), ("[", "]"), ("NOT ", ""), ("CASE WHEN ", "")],
)
def test_deep_nesting_is_refused_not_crashed_on(tmp_path, opening, closing):
    report = report_of(tmp_path, {"a.sql": f"SELECT {opening * N}1{closing * N}"})
    assert "at most 1000 levels of nesting" in report["warnings"][0]["message"]


@pytest.mark.parametrize("opening", ["BEGIN ", "IF a THEN ", "a: LOOP "])
def test_deep_blocks_stay_one_script(opening):
    done = run("-", input=opening * 5000 + "SELECT 1;")
    assert done.stdout.count("config {") == 1 and "UNPARSED_STATEMENT" in done.stderr


LONG_QUERIES = {
    "or": lambda: "SELECT " + " OR ".join(["a"] * N) + " FROM s.t",
    "union": lambda: " UNION ALL ".join(["SELECT 1 FROM s.t"] * N),
    "joins": lambda: "SELECT 1 FROM s.t" + "".join(f", (SELECT 1) t{i}" for i in range(N)),
    "ctes": lambda: (
        "WITH c0 AS (FROM s.t)"
        + "".join(f", c{i + 1} AS (FROM c{i})" for i in range(N))
        + "FROM c0"
    ),
}


@pytest.mark.large
@pytest.mark.parametrize("shape", LONG_QUERIES)
def test_long_queries_resolve(tmp_path, shape):
    report = report_of(tmp_path, {"a.sql": LONG_QUERIES[shape]()}, *DEFAULTS)
    assert (report["refs_unresolved"], codes(report)) == (["proj.s.t"], {"ORPHAN_SELECT"})


@pytest.mark.large
@pytest.mark.parametrize("order", ["path", "flow"])
def test_a_long_chain_of_writers_and_readers(tmp_path, order):
    sql = "INSERT s.t SELECT 1; INSERT s.u SELECT * FROM s.t;" * (N // 2)
    report = report_of(tmp_path, {"a.sql": sql}, "--order", order)
    messages = " ".join(warning["message"] for warning in report["warnings"])
    assert (
        f"has {N} actions, and hosted" in messages and f"dependencies has {N} actions" in messages
    )


@pytest.mark.large
@pytest.mark.parametrize("order", ["path", "flow"])
def test_a_long_cycle_loses_one_edge(tmp_path, order):
    count = 20_000
    form = "CREATE OR REPLACE TABLE s.t{} AS SELECT * FROM s.t{}"
    sources = {f"{i:05}.sql": form.format(i, (i + 1) % count) for i in range(count)}
    assert report_of(tmp_path, sources, "--order", order)["refs_rewritten"] == count - 1


@pytest.mark.large
def test_a_large_graph_is_warned_of(tmp_path):
    report = report_of(tmp_path, {"a.sql": f"SELECT '{'x' * 21_000_000}'"})
    assert "21 MB of SQL" in report["warnings"][-1]["message"]


@pytest.mark.large
def test_many_readers_of_a_wide_view_and_of_metadata(tmp_path):
    count = 20_000
    step = "CREATE TABLE s.t{} AS FROM s.INFORMATION_SCHEMA.TABLES;\n"
    sources = {
        "a.sql": "".join(map(step.format, range(count))),
        "b.sql": "CREATE VIEW s.v AS " + " UNION ALL ".join(f"FROM s.t{i}" for i in range(count)),
        "c.sql": "FROM s.v;" * count,
    }
    assert report_of(tmp_path, sources)["refs_rewritten"] == 2 * count
