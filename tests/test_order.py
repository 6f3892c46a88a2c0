"""Seeded random estates. The generator knows what each statement touches."""

import itertools
import random
from dataclasses import dataclass

import pytest
from support.dataform import compile_project
from support.program import EVERY_OPT_IN, convert

FORMS = [
    ("CREATE OR REPLACE TABLE {w} AS SELECT a FROM {r}", True, True),
    ("CREATE OR REPLACE TABLE {w} AS SELECT 1 AS a", True, False),
    ("CREATE TABLE IF NOT EXISTS {w} AS SELECT a FROM {r}", True, True),
    ("CREATE TABLE {w} LIKE {r}", True, True),
    ("INSERT {w} (a) SELECT a FROM {r}", True, True),
    ("MERGE {w} t USING {r} s ON t.a = s.a WHEN MATCHED THEN DELETE", True, True),
    ("DELETE {w} WHERE TRUE", True, False),
    ("DROP TABLE IF EXISTS {w}", True, False),
    ("SELECT a FROM {r}", False, True),
    ("SELECT a FROM {r}", False, True),
]


@dataclass
class Statement:
    file: str
    line: int
    sql: str
    writes: set
    reads: set

    def conflicts_with(self, other):
        return self.writes & (other.writes | other.reads) or self.reads & other.writes


def random_estate(rng, name):
    """Its statements in run order. File names sort otherwise."""
    tables = [f"{name}.t{i}" for i in range(rng.randint(2, 4))]
    statements = []
    for file in rng.sample(range(9), rng.randint(2, 4)):
        for line in range(1, rng.randint(2, 5)):
            form, writes, reads = rng.choice(FORMS)
            w, r = rng.choice(tables), rng.choice(tables)
            sql = form.format(w=w, r=r)
            touched = {w} if writes else set(), {r} if reads else set()
            statements.append(Statement(f"{name}/{file}.sql", line, sql, *touched))
    return statements


class Judged:
    def __init__(self, scratch, *flags):
        rng = random.Random(11)
        self.estates = [random_estate(rng, f"e{n}") for n in range(60)]
        sources = {}
        for statement in itertools.chain(*self.estates):
            sources[statement.file] = sources.get(statement.file, "") + statement.sql + ";\n"
        (scratch / "order.txt").write_text("\n".join(sources))
        self.conversion = convert(scratch, sources, *flags)
        self.graph = compile_project(self.conversion.definitions)
        self.names = {action.origin: name for name, action in self.graph.items()}

    def waits(self, later, earlier):
        ancestors = self.graph.ancestors(self.names[later.file, later.line])
        return self.names[earlier.file, earlier.line] in ancestors

    def conflicts(self):
        pairs = (pair for estate in self.estates for pair in itertools.combinations(estate, 2))
        found = [(a, b) for a, b in pairs if a.conflicts_with(b)]
        assert len(found) > 500
        return found

    def is_warned(self, statement, code):
        warnings = self.conversion.report["warnings"]
        place = (code, statement.file, statement.line)
        return any((w["code"], w["path"], w["line"]) == place for w in warnings)


STRATEGIES = pytest.mark.parametrize("flags", [[], EVERY_OPT_IN], ids=["default", "opt-in"])


@STRATEGIES
def test_an_order_file_keeps_every_conflict(tmp_path, flags):
    judged = Judged(tmp_path, "--order-file=order.txt", *flags)
    assert [(a, b) for a, b in judged.conflicts() if not judged.waits(b, a)] == []


@STRATEGIES
def test_flow_order_leaves_no_race(tmp_path, flags):
    judged = Judged(tmp_path, "--order=flow", *flags)
    for a, b in judged.conflicts():
        assert judged.waits(b, a) or (a.file != b.file and judged.waits(a, b)), (a, b)


@STRATEGIES
def test_path_order_chains_writers_and_reports_every_race(tmp_path, flags):
    judged = Judged(tmp_path, *flags)
    for a, b in judged.conflicts():
        first, second = sorted([a, b], key=lambda s: (s.file, s.line))
        if a.file == b.file or a.writes & b.writes:
            assert judged.waits(second, first), (a, b)
        elif not judged.waits(a, b) and not judged.waits(b, a):
            readers = [r for r, w in ((a, b), (b, a)) if r.reads & w.writes]
            assert all(judged.is_warned(reader, "UNORDERED_READ") for reader in readers), (a, b)


def test_implied_edges_go_past_fifty(tmp_path):
    steps = "".join(f"INSERT s.log SELECT {i} FROM s.t;\n" for i in range(60))
    conversion = convert(tmp_path, {"a.sql": steps + "DROP TABLE s.t"})
    assert compile_project(conversion.definitions)["t_drop"].after == ["log_insert_60"]
    assert conversion.codes == []
