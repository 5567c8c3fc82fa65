"""The folder of the local database. No server is started here."""

import stat

import pytest

from dendrograph.cypher.server.home import Home


@pytest.mark.parametrize("file", ["conf/neo4j.conf", "data/databases/system/neostore"])
@pytest.mark.parametrize("line", ["list", "db start", "db stop", "db restore x --replace"])
def test_another_neo4j_in_the_folder_is_left_alone(command, tmp_path, monkeypatch, file, line):
    theirs = tmp_path / "neo4j" / file
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    before = set(tmp_path.rglob("*"))
    monkeypatch.setenv("DENDROGRAPH_HOME", str(tmp_path))
    code, _, err = command(*line.split())
    assert code == 2 and "did not set up" in err
    assert set(tmp_path.rglob("*")) == before and theirs.read_text() == "theirs"


def test_a_folder_made_for_the_settings_is_taken_and_closed_to_others(tmp_path, monkeypatch):
    (tmp_path / "neo4j").mkdir(mode=0o755)
    (tmp_path / "neo4j" / "settings.conf").write_text("server.memory.heap.max_size=300m\n")
    monkeypatch.setenv("DENDROGRAPH_HOME", str(tmp_path))
    home = Home.current()
    home.create()
    home.configure()
    home.data.mkdir()
    assert Home.current().settings()["server.memory.heap.max_size"] == "300m"
    assert stat.S_IMODE(home.folder.stat().st_mode) == 0o700
