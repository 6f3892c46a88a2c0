#!/usr/bin/env python3
"""Render the Jinja or Go logic in a folder of SQL, and leave plain variables for sql2sqlx.

A variable that is given a value is rendered. One that is not stays a {{ placeholder }} where it
is only printed, and is an error where logic needs it. A file that cannot be rendered is copied as
it is, so that the conversion fails it by name. Jinja runs in its sandbox, and Go's templates
in Go's own text/template.
"""

from __future__ import annotations

import argparse
import codecs
import datetime
import functools
import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

try:
    import jinja2
    import yaml
    from jinja2.runtime import Context
except ImportError as missing:
    print(f"sql2sqlx-render needs {missing.name}: pip install jinja2 pyyaml", file=sys.stderr)
    sys.exit(2)

# The modules are beside this file, or where `cmake --install` put them.
sys.path.append(str(Path(__file__).resolve().parents[1] / "share/sql2sqlx"))
sys.dont_write_bytecode = True
from sql2sqlx_dates import STAND_IN, DependsOnRun, airflow_variables, stand_in  # noqa: E402
from sql2sqlx_jinja import GuardedEnvironment, Placeholder  # noqa: E402

SETTINGS_NAME = "sql2sqlx.yaml"
PLAIN_VARIABLE = re.compile(r"\{\{[ \t]*\.?[A-Za-z_]\w*(?:\.\w+)*[ \t]*\}\}")
# Narrower than Jinja's own openers, so that LIKE '{%' or a regex's {{2}} is not taken for logic.
LOGIC = re.compile(
    r"""\{%[-+]?\s*(?:if|for|set|include|import|from|extends|block|macro|call|filter|with|do|raw)\b
    |\{\#[\s\S]*?\#\}
    |\{\{[-+]?\s*(?:[A-Za-z_]\w*(?![\w:])|['"(\[]|\d+\s*[-+*/|])""",
    re.X,
)
# What Jinja could not have, so not {{ end }}.
GO_LOGIC = re.compile(
    r"""\{\{-?[ \t]*(?:\.[A-Za-z_}]|\$[A-Za-z_]|/\*|\w+[ \t]+\.[A-Za-z_]|(?:end|else)[ \t]*-\}\}
        |(?:if|else|range|with|define|template|block|and|or|eq|ne|lt|le|gt|ge|index|len|printf?)
         [ \t]+[\w$("])
    |\{\{-[ \t]*(?:end|else)\b""",
    re.X,
)
JINJA_STATEMENT = re.compile(r"\{%[-+]?\s*(?:if|for|set|include|import|from|extends|macro|raw)\b")
PAST_SUCCESS = re.compile(r"prev_\w+_success\b")
# As in {{ logical_date.year }}, which only looks like a plain variable.
PART_OF_RUN_TIME = re.compile(
    r"\{\{[ \t]*(?:(?:prev_|next_)?TIME\.|dag_run\.TIME)".replace(
        "TIME", "(?:logical_date|execution_date|data_interval_start|data_interval_end)"
    )
)

# Reads a template and its values as JSON, and prints what it renders. It is here so that no
# file of Go need be installed.
GO_PROGRAM = """
package main

import (
    "encoding/json"
    "fmt"
    "os"
    "text/template"
    "text/template/parse"
)

// A template compares with integers, which JSON's numbers are not.
func withIntegers(value any) any {
    switch typed := value.(type) {
    case json.Number:
        if whole, err := typed.Int64(); err == nil {
            return whole
        }
        fraction, _ := typed.Float64()
        return fraction
    case []any:
        for i, item := range typed {
            typed[i] = withIntegers(item)
        }
    case map[string]any:
        for key, item := range typed {
            typed[key] = withIntegers(item)
        }
    }
    return value
}

func printsUnknown(action *parse.ActionNode, values map[string]any) bool {
    pipe := action.Pipe
    if len(pipe.Decl) > 0 || len(pipe.Cmds) != 1 || len(pipe.Cmds[0].Args) != 1 {
        return false
    }
    field, isField := pipe.Cmds[0].Args[0].(*parse.FieldNode)
    if !isField {
        return false
    }
    _, isGiven := values[field.Ident[0]]
    return !isGiven
}

// Within range and with, a dot is something else, so what is unknown there is an error.
func keepPlaceholders(list *parse.ListNode, values map[string]any) {
    if list == nil {
        return
    }
    for i, node := range list.Nodes {
        switch typed := node.(type) {
        case *parse.IfNode:
            keepPlaceholders(typed.List, values)
            keepPlaceholders(typed.ElseList, values)
        case *parse.ActionNode:
            if printsUnknown(typed, values) {
                text := []byte(typed.String())
                list.Nodes[i] = &parse.TextNode{NodeType: parse.NodeText, Text: text}
            }
        }
    }
}

func check(err error) {
    if err != nil {
        fmt.Fprint(os.Stderr, err)
        os.Exit(1)
    }
}

func main() {
    var request struct {
        Name, Text string
        Values     map[string]any
    }
    decoder := json.NewDecoder(os.Stdin)
    decoder.UseNumber()
    check(decoder.Decode(&request))

    parsed, err := template.New(request.Name).Option("missingkey=error").Parse(request.Text)
    check(err)
    keepPlaceholders(parsed.Root, request.Values)
    check(parsed.Execute(os.Stdout, withIntegers(request.Values)))
}
"""


class Values(dict[str, Any]):
    """A mapping that was given, whose missing keys are variables too, as in params.x."""

    path = ""


class Unknown(Placeholder):
    """A variable with no value. It can be printed, and nothing else."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        parent, name = self._undefined_obj, self._undefined_name
        if self._undefined_hint or not isinstance(name, str) or not name.isidentifier():
            return
        if parent is jinja2.utils.missing:
            self.path = name
        elif isinstance(parent, (Values, Unknown)) and parent.path:
            self.path = f"{parent.path}.{name}"

    def __bool__(self) -> bool:  # type: ignore[override]
        """A macro's omitted argument, unlike a variable, is known to be missing."""
        return bool(self.path) and self._fail_with_undefined_error()

    def __repr__(self) -> str:
        return self._fail_with_undefined_error()

    @property
    def _undefined_message(self) -> str:
        if not self.path:
            return super()._undefined_message
        if PAST_SUCCESS.match(self.path):
            return f"{self.path} depends on which runs succeeded, and Dataform does not say"
        name = re.sub(r"\.(items|keys|values)$", "", self.path)
        return f"the logic needs a value for {name}; pass --var {name}=VALUE"


class GoRenderer:
    """Builds its program when the first file needs it."""

    def __init__(self, values: dict[str, Any], scratch: Path) -> None:
        self.values, self.scratch = values, scratch

    @functools.cached_property
    def program(self) -> Path:
        if not shutil.which("go"):
            raise RuntimeError("it has Go template logic, and rendering that needs `go` on PATH")
        (self.scratch / "render.go").write_text(GO_PROGRAM, encoding="utf-8")

        # The user's settings may be for another machine, or ask for another version of Go.
        environment = os.environ | {"GOOS": "", "GOARCH": "", "GOFLAGS": "", "GOTOOLCHAIN": "local"}
        command = ["go", "build", "-o", "render.exe", "render.go"]
        done = subprocess.run(command, cwd=self.scratch, env=environment, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"go build failed: {done.stderr.decode(errors='replace').strip()}")
        return self.scratch / "render.exe"

    def render(self, name: str, text: str) -> str:
        request = json.dumps({"Name": name, "Text": text, "Values": self.values}, default=str)
        done = subprocess.run([self.program], input=request.encode(), capture_output=True)
        if done.returncode:
            raise GoError(with_advice(done.stderr.decode(errors="replace")))

        rendered = done.stdout.decode()
        if "<no value>" in rendered and "<no value>" not in text:
            raise GoError(f"{name}: it prints a variable whose value is null")
        return rendered


class GoError(Exception):
    """Its message has the file and the line."""


def with_advice(go_message: str) -> str:
    message = go_message.removeprefix("template: ")
    missing = re.match(r"(.*?:\d+):\d+: .* at <\$?\.(\S+)>: map has no entry for key", message)
    if not missing:
        return message
    place, name = missing.groups()
    return (
        f"{place}: the logic needs a value for {name}; pass --var {name}=VALUE, "
        f"or {name}=null if it had none"
    )


class Renderer(GuardedEnvironment):
    def __init__(self, folders: Sequence[Path], encoding: str) -> None:
        self.folders, self.encoding = folders, encoding
        super().__init__(
            loader=jinja2.FunctionLoader(self.read_template),
            undefined=Unknown,
            finalize=self.print_value,
            keep_trailing_newline=True,
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        )
        self.guard_filters()
        self.built_ins = dict(self.globals)
        for name, value in airflow_variables().items():
            self.globals[name] = with_paths(value, name)

    def locate(self, name: str) -> Path | None:
        for folder in self.folders:
            path = (folder / name).resolve()
            if path.is_file() and path.is_relative_to(folder.resolve()):
                return path
        return None

    def read_template(self, name: str) -> tuple[str, str, None] | None:
        path = self.locate(name)
        return (read_text(path, self.encoding), name, None) if path else None

    def join_path(self, template: str, parent: str) -> str:
        """An include is looked for beside its file, then in each folder above."""
        for folder in Path(parent).parents:
            name = posixpath.normpath(posixpath.join(folder.as_posix(), str(template)))
            if self.locate(name):
                return name
        return template

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, Unknown) and obj.path:
            return Unknown(obj=obj, name=attribute)
        return super().getattr(obj, attribute)

    def call(self, context: Context, callee: Any, /, *arguments: Any, **named: Any) -> Any:
        """With --var is_init=false, is_init() is false too."""
        if not callable(callee) and not arguments:
            return callee
        is_called_unknown = isinstance(callee, Unknown) and callee.path and (arguments or named)
        if is_called_unknown and not PAST_SUCCESS.match(callee.path):
            raise jinja2.UndefinedError(f"nothing defines {callee.path}(); see --macros")
        return super().call(context, callee, *arguments, **named)

    def print_value(self, value: Any) -> Any:
        # A printed `namespace` or `range` is meant as a variable.
        value = next(
            (Unknown(name=n) for n, item in self.built_ins.items() if item is value), value
        )
        if isinstance(value, Unknown) and value.path:
            return stand_in(value.path)
        return value

    def fill_given(self, text: str) -> str:
        """Files without logic get the given values too, or their names would no longer match."""

        def filled(found: re.Match[str]) -> str:
            value: Any = self.globals
            for part in found[0].strip("{} \t.").split("."):
                value = value.get(part) if isinstance(value, dict) else None
            if isinstance(value, bool) and found[0].lstrip("{ \t").startswith("."):
                return str(value).lower()  # as Go prints it
            return str(value) if isinstance(value, (str, int, float, datetime.date)) else found[0]

        return PLAIN_VARIABLE.sub(filled, text)

    def render_file(self, name: str) -> str:
        text = self.get_template(name).render()
        return STAND_IN.sub(lambda found: f"{{{{ {found[1]} }}}}", text)


def read_text(path: Path, encoding: str) -> str:
    data = path.read_bytes()
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else encoding).removeprefix("\ufeff")


def has_logic(text: str) -> bool:
    return bool(LOGIC.search(PLAIN_VARIABLE.sub("", text)) or PART_OF_RUN_TIME.search(text))


def has_go_logic(text: str) -> bool:
    return bool(GO_LOGIC.search(PLAIN_VARIABLE.sub("", text))) and not JINJA_STATEMENT.search(text)


def with_paths(value: Any, path: str) -> Any:
    if not isinstance(value, dict):
        return value
    mapping = Values({key: with_paths(item, f"{path}.{key}") for key, item in value.items()})
    mapping.path = path
    return mapping


def assign(values: dict[str, Any], assignment: str) -> None:
    name, equals, text = assignment.partition("=")
    if not equals or not name:
        stop(f"--var takes NAME=VALUE, not {assignment!r}")
    *parents, last = name.split(".")
    for parent in parents:
        values = values.setdefault(parent, {})
        if not isinstance(values, dict):
            stop(f"--var {name}: {parent} already has a value of its own")
    try:
        parsed = json.loads(text)
    except ValueError:
        parsed = text
    # 1.10 must not be printed as 1.1.
    values[last] = text if isinstance(parsed, float) and str(parsed) != text else parsed


def read_values(arguments: argparse.Namespace) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for path in arguments.values:
        try:
            loaded = yaml.safe_load(read_text(path, "utf-8"))
        except RecursionError:
            stop(f"{path} is nested too deeply")
        if not isinstance(loaded, dict):
            stop(f"{path} must map names to values")
        values |= loaded
    for assignment in arguments.var:
        assign(values, assignment)
    return {name: with_paths(value, name) for name, value in values.items()}


def add_macros(renderer: Renderer, path: Path) -> None:
    module = renderer.from_string(read_text(path, renderer.encoding)).module
    renderer.globals |= {name: item for name, item in vars(module).items() if name[0] != "_"}


def describe(error: Exception, name: str) -> str:
    if isinstance(error, GoError):
        return str(error)
    if isinstance(error, jinja2.TemplateSyntaxError):
        return f"{error.name or name}:{error.lineno}: {error.message}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == name]
    place = f"{name}:{lines[-1]}" if lines else name
    if isinstance(error, jinja2.TemplateNotFound):
        return f"{place}: cannot find {error.name} in the folder; see --search-path"
    if isinstance(error, DependsOnRun):
        return f"{place}: {error}, or if the variable is your own, pass it with --var"
    return f"{place}: {error}"


def render_text(renderer: Renderer, go: GoRenderer, name: str, text: str) -> str:
    if has_go_logic(text):
        return go.render(name, text)
    return renderer.render_file(name) if has_logic(text) else renderer.fill_given(text)


def render_or_copy(
    renderer: Renderer, go: GoRenderer, source: Path, name: str, target: Path
) -> str:
    """Gives what became of the file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    outcome = "copied"
    try:
        text = "" if source.name == SETTINGS_NAME else read_text(source, renderer.encoding)
        rendered = render_text(renderer, go, name, text)
        if rendered != text:
            target.write_bytes(rendered.encode(renderer.encoding))
            return "rendered"
    except Exception as error:  # A template can raise anything that Python can.
        print(describe(error, name), file=sys.stderr)
        outcome = "failed"
    shutil.copyfile(source, target)
    return outcome


def folders_under(top: Path) -> list[Path]:
    """Each once, and by way of a symlink only if there is no other."""
    found: dict[Path, Path] = {}
    starts = [top]
    while starts:
        for parent, children, _files in os.walk(starts.pop(0)):
            folder = Path(parent)
            if folder.resolve() in found:
                children.clear()
                continue

            found[folder.resolve()] = folder
            children.sort()
            starts += [folder / name for name in children if (folder / name).is_symlink()]
    return list(found.values())


def find_sources(top: Path, glob: str) -> list[Path]:
    """As a conversion does: in any case of the extension, and not what macOS and Emacs leave."""
    stem, extension = posixpath.splitext(glob)
    if extension[1:].isalnum():
        glob = stem + re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", extension)

    paths = (path for folder in folders_under(top) for path in folder.glob(glob))
    return [path for path in paths if not path.name.startswith(("._", ".#"))]


def render_folder(arguments: argparse.Namespace) -> int:
    folder, output = arguments.sql_dir, arguments.output
    if not folder.is_dir():
        stop(f"{folder} is not a folder")
    if output.resolve().is_relative_to(folder.resolve()):
        stop("the output cannot be inside SQL_DIR, where it would be converted twice")
    if output.exists() and any(output.iterdir()):
        stop(f"{output} is not empty; remove it, or name another folder")
    renderer = Renderer([folder, *arguments.search_path], arguments.encoding)
    values = read_values(arguments)
    renderer.globals |= values
    for path in arguments.macros:
        add_macros(renderer, path)
    sources = sorted({*find_sources(folder, arguments.include), *folder.glob(SETTINGS_NAME)})
    names = {path: path.relative_to(folder).as_posix() for path in sources if path.is_file()}
    with tempfile.TemporaryDirectory() as scratch:
        go = GoRenderer(values, Path(scratch))
        outcomes = [
            render_or_copy(renderer, go, path, name, output / name) for path, name in names.items()
        ]
    counts = (
        f"{outcomes.count(outcome)} {outcome}" for outcome in ("rendered", "copied", "failed")
    )
    print(", ".join(counts), file=sys.stderr)
    return 1 if "failed" in outcomes else 0


def stop(message: str) -> NoReturn:
    print(f"sql2sqlx-render: error: {message}", file=sys.stderr)
    sys.exit(2)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sql2sqlx-render", description=__doc__)
    parser.add_argument("sql_dir", metavar="SQL_DIR", type=Path)
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)
    repeated = functools.partial(parser.add_argument, action="append", default=[])
    repeated("--var", metavar="NAME=VALUE", help="VALUE is JSON if it parses, and else text")
    repeated("--values", metavar="FILE", type=Path, help="values in YAML or JSON")
    repeated("--macros", metavar="FILE", type=Path, help="macros that need no import")
    repeated("--search-path", metavar="DIR", type=Path, help="another folder for includes")
    parser.add_argument("--include", metavar="GLOB", default="*.sql")
    parser.add_argument("--encoding", metavar="NAME", default="utf-8")
    return parser.parse_args()


def main() -> int:
    try:
        return render_folder(parse_arguments())
    except (OSError, UnicodeError, yaml.YAMLError, jinja2.TemplateError) as error:
        stop(str(error))


if __name__ == "__main__":
    sys.exit(main())
