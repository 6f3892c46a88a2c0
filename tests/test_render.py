"""The Jinja pre-pass."""

import pytest
from support.program import convert, write_files
from support.renderer import render

RENDERED = {
    "{% if flavour == 'a' %}{{ d }}.t{% else %}x{% endif %}": "{{ d }}.t",
    "{% for n in days %}c{{ n }}_{{ x }} {% endfor %}": "c1_{{ x }} c7_{{ x }} ",
    "{% if not params.full %}{{params.d}}{% endif %}": "{{ params.d }}",
    "{{ params['e'] }}": "{{ params.e }}",
    "{% macro m(t, w) %} {{ t }}{% if w %}!{% endif %}{% endmacro %}{{ m(d) | trim }}": "{{ d }}",
    "{{ macros.ds_add(ds, -7) }}": "{{ ds_minus_7 }}",
    "{{ data_interval_end | ds }}": "{{ data_interval_end_ds }}",
    "{{ data_interval_end | ts }}": "{{ data_interval_end_iso }}",
    "{# names that Jinja has too #}{{ namespace }}.{{ range }}": "{{ namespace }}.{{ range }}",
    "no logic: {{ flavour }} {{params.full}} {{ d }}": "no logic: a False {{ d }}",
    "{% set y = d %}{{ y }}{# note #}\n": "{{ d }}\n",
    "{% include 'part.inc' %} {% include './top.inc' %}": "{{ p }} a",
    "{% if is_init() %}1{% else %}{{ version }}{% endif %}": "1.10",
    "{{ flavour | upper }} {{ z | default(3) }} {{ shared() }}": "A 3 s",
}


def test_logic_is_rendered_and_plain_variables_stay(tmp_path):
    sources = {f"d/{i:02}.sql": sql for i, sql in enumerate(RENDERED)}
    sources |= {"d/part.inc": "{{ p }}", "top.inc": "{{ flavour }}"}
    write_files(tmp_path, {"v.yaml": "days: [1, 7]", "m.j2": "{% macro shared() %}s{% endmacro %}"})
    values = ["flavour=a", "params.full=false", "is_init=false", "version=1.10"]
    done, files = render(
        tmp_path, sources, "--values=v.yaml", "--macros=m.j2", *(f"--var={v}" for v in values)
    )
    assert done.returncode == 0, done.stderr
    assert list(files.values()) == list(RENDERED.values())


def test_files_without_logic_are_copied_exactly(tmp_path):
    sources = {
        "a.sql": "SELECT {{x}}, {{.Y}}, r'\\d{{2}}' WHERE j LIKE '{%'\r\n",
        "sql2sqlx.yaml": "# {% if %}",
    }
    done, files = render(tmp_path, sources, "--var=other=1")
    assert (done.returncode, files) == (0, sources)


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("\n{% if x %}{% endif %}", "a.sql:2: the logic needs a value for x; pass --var x=VALUE"),
        ("{% if a.b is none %}{% endif %}", "needs a value for a.b"),
        ("{% for k, v in m.items() %}{% endfor %}", "needs a value for m;"),
        ("{{ x | upper }}", "needs a value for x"),
        ("{{ 'a' ~ x }}", "needs a value for x"),
        ("{% set y %}{{ x }}{% endset %}{% if y == 'a' %}{% endif %}", "a variable with no value"),
        ("{% macro m() %}{{ x }}{% endmacro %}{{ m() | upper }}", "a variable with no value"),
        ("{% macro m() %}{{ x }}{% endmacro %}{{ m().upper() }}", "a variable with no value"),
        ("{% macro m() %}{{ x }}{% endmacro %}{{ m()[:2] }}", "a variable with no value"),
        ("{{ [x] }}", "needs a value for x"),
        ("{{ ref('a') }}", "nothing defines ref(); see --macros"),
        ("{% if x %}", "a.sql:1: Unexpected end of template"),
        ("{% include '../secret.txt' %}", "cannot find ../secret.txt"),
        ("{{ ''.__class__.__mro__ }}", "unsafe"),
    ],
)
def test_nothing_is_guessed(tmp_path, sql, message):
    write_files(tmp_path, {"secret.txt": "x"})
    done, files = render(tmp_path, {"a.sql": sql})
    assert done.returncode == 1 and message in done.stderr
    assert files == {"a.sql": sql}


def test_it_takes_the_files_that_a_conversion_would(tmp_path):
    write_files(tmp_path, {"shared/b.sql": "SELECT {{ x }}", "in/._A.sql": b"\0\5\xff"})
    (tmp_path / "in/linked").symlink_to("../shared")
    (tmp_path / "in/loop").symlink_to(".")
    (tmp_path / "in/alias").symlink_to("real")
    done, files = render(tmp_path, {"real/A.SQL": "{% if x %}SELECT 1{% endif %}"}, "--var=x=2")
    assert done.returncode == 0
    assert files == {"linked/b.sql": "SELECT 2", "real/A.SQL": "SELECT 1"}


def test_an_output_folder_in_use_is_refused(tmp_path):
    write_files(tmp_path, {"out/a.sql": "mine"})
    done, files = render(tmp_path, {"a.sql": "SELECT 1"})
    assert (done.returncode, files) == (2, {"a.sql": "mine"})


def test_a_file_that_fails_converts_once_rendered(tmp_path):
    sources = {"a.sql": "CREATE VIEW {{ d }}.v AS SELECT {% for c in cs %}{{ c }}, {% endfor %} 1"}
    assert (
        "sql2sqlx-render"
        in convert(tmp_path, sources, "--placeholders=jinja").report["failures"]["a.sql"]
    )
    render(tmp_path, sources, '--var=cs=["a"]')
    report = convert(tmp_path, tmp_path / "out", "--placeholders=jinja").report
    assert (report["actions_by_type"], report["variables"]) == ({"view": 1}, {"d": None})
