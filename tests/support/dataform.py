"""The real, pinned Dataform compiler. Only `compile` is ever run: it contacts nothing."""

import atexit
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from support.graphs import compile_natively
from support.program import ROOT, read_definitions, read_files, write_files

HOME = ROOT / "build/tools/dataform"
KINDS = {
    "tables": "",
    "operations": "operations",
    "assertions": "assertion",
    "declarations": "declaration",
}
SETTINGS = "defaultProject: proj\ndefaultDataset: main\ndefaultLocation: US\n"


@dataclass
class Action:
    name: str  # without the project `proj` and the dataset `main`
    raw: dict
    after: list
    kind: str

    @property
    def sql(self):
        pieces = [*self.raw.get("preOps", []), self.raw.get("query", "")]
        return "\n".join(self.raw.get("queries") or pieces)

    @cached_property
    def origin(self):
        """The source file and line in its provenance comment."""
        found = re.search(r"-- source: (.+?):(\d+) \(", self.sql)
        return (found[1], int(found[2])) if found else None


class Graph(dict):
    """Actions by name."""

    def ancestors(self, name):
        found, pending = set(), list(self[name].after)
        while pending:
            parent = pending.pop()
            if parent not in found:
                found.add(parent)
                pending += self[parent].after
        return found


def short_name(target):
    name = f"{target['database']}.{target['schema']}.{target['name']}"
    return re.sub(r"^proj\.(main\.)?", "", name)


def write_project(root, files):
    write_files(root, files)
    core = "node_modules/@dataform/core"
    shutil.copytree(HOME / core, root / core)
    return root


def run_compiler(files, flags):
    """The command itself, which takes some seconds to start."""
    with tempfile.TemporaryDirectory() as scratch:
        root = write_project(Path(scratch, "project"), files)
        # The CLI exits before a pipe has taken all of a large graph.
        with open(Path(scratch, "graph.json"), "w+", encoding="utf-8") as out:
            command = [HOME / "node_modules/.bin/dataform", "compile", "--json", "--timeout", "10m"]
            done = subprocess.run([*command, *flags, root], stdout=out, stderr=subprocess.PIPE)
            out.seek(0)
            text = out.read()
    assert "{\n" in text, done.stderr.decode()
    return json.JSONDecoder().raw_decode(text[text.index("{\n") :])[0]


class LoadedScript:
    """A script beside this file that loads the CLI's code once, and answers many requests."""

    def __init__(self, name):
        self.process = subprocess.Popen(
            ["node", Path(__file__).with_name(name), HOME / "node_modules/@dataform/cli"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        atexit.register(self.process.communicate)

    def ask(self, request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["result"]


class LoadedCompiler:
    """The same code as the command's, loaded once for many projects."""

    def __init__(self):
        self.script = LoadedScript("compiler.js")
        # With one path for all projects, the sandbox sees the same core each time.
        self.scratch = tempfile.TemporaryDirectory()
        atexit.register(self.scratch.cleanup)

    def compile(self, files, flags):
        root = write_project(Path(self.scratch.name, "project"), files)
        try:
            return self.script.ask([str(root), *flags])
        finally:
            shutil.rmtree(root)


@cache
def loaded_builder():
    return LoadedScript("builder.js")


@cache
def loaded_compiler():
    return LoadedCompiler()


def compile_files(files, flags):
    """Remembered by content, so that the sanitized builds need not compile everything again."""
    key = json.dumps([(HOME / "installed").read_text(), files, flags])
    cached = HOME / "graphs" / hashlib.sha256(key.encode()).hexdigest()
    if not cached.exists():
        cached.parent.mkdir(exist_ok=True)
        draft = cached.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(loaded_compiler().compile(files, flags)))
        draft.replace(cached)
    return json.loads(cached.read_text())


def build_tasks(requests):
    """What the CLI would send for each (graph, run configuration, tables that exist)."""
    keys = ["graph", "run", "tables"]
    return loaded_builder().ask([dict(zip(keys, request, strict=True)) for request in requests])


def compile_project(definitions, *flags):
    """Fails unless Dataform compiles every file without an error, to the graph that we do."""
    files = {f"definitions/{name}": text for name, text in read_definitions(definitions).items()}
    expected = set(files)
    includes = read_files(definitions.parent / "includes", "*.js")
    files |= {f"includes/{name}": text for name, text in includes.items()}
    scaffold = definitions.parent / "workflow_settings.yaml"
    settings = scaffold.read_text(encoding="utf-8") if scaffold.exists() else SETTINGS
    # Given that key, the CLI would download the version that is already installed here.
    files["workflow_settings.yaml"] = re.sub(r"dataformCoreVersion.*\n", "", settings)
    files["package.json"] = "{}"
    raw = compile_files(files, flags)
    errors = raw.get("graphErrors", {}).get("compilationErrors", [])
    assert [(error.get("fileName"), error["message"]) for error in errors] == []
    assert compile_natively(files, flags) == raw

    graph = Graph()
    for kind in KINDS:
        for action in raw.get(kind, []):
            name = short_name(action["target"])
            after = sorted(map(short_name, action.get("dependencyTargets", [])))
            graph[name] = Action(name, action, after, action.get("type", KINDS[kind]))
    assert {action.raw["fileName"] for action in graph.values()} == expected
    return graph
