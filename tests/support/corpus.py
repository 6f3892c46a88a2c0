"""Reads and rewrites the files of tests/corpus. CONTRIBUTING.md describes their format."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from support.program import ROOT


@dataclass
class Case:
    path: Path
    title: str
    sections: list  # of (heading, text)

    def given(self, kind):
        """The (argument, text) of each section `>> kind argument`."""
        found = ((heading.split(None, 2) + [""], text) for heading, text in self.sections)
        return [(words[2], text) for words, text in found if words[:2] == [">>", kind]]

    @property
    def flags(self):
        return [flag for line, _ in self.given("flags") for flag in shlex.split(line)]

    @property
    def expected(self):
        return {heading[3:]: text for heading, text in self.sections if heading.startswith("<<")}

    def render(self, outcome):
        given = [(heading, text) for heading, text in self.sections if heading.startswith(">>")]
        sections = given + [(f"<< {name}", text) for name, text in outcome.items()]
        return "".join(f"{heading}\n{text}" for heading, text in sections)

    def update(self, outcome):
        place = rf"(?ms)^(==== {re.escape(self.title)}\n).*?(\n==== |\Z)"
        text = self.path.read_text(encoding="utf-8")
        text = re.sub(place, lambda found: found[1] + self.render(outcome) + found[2], text)
        self.path.write_text(text, encoding="utf-8")


def read_cases():
    cases = []
    for path in sorted((ROOT / "tests/corpus").glob("*.txt")):
        parts = re.split(r"(?:\A|\n)==== (.*)\n", path.read_text(encoding="utf-8"))
        for title, body in zip(parts[1::2], parts[2::2], strict=True):
            pieces = re.split(r"(?m)^((?:>>|<<) .*)\n", body)
            cases.append(Case(path, title, list(zip(pieces[1::2], pieces[2::2], strict=True))))
    return cases
