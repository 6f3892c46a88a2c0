import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="rewrite the corpus's expectations")
    parser.addoption(
        "--estates", type=int, default=0, metavar="N", help="execute at least N generated estates"
    )
    parser.addoption("--one-in", type=int, default=1, metavar="N", help="run only every Nth test")


def pytest_collection_modifyitems(config, items):
    step = config.getoption("--one-in")
    config.hook.pytest_deselected(items=[item for at, item in enumerate(items) if at % step])
    items[:] = items[::step]
