"""The `graph` fixture: an empty database on a real Neo4j, one server for each pytest worker.

The server is the local one. With DENDROGRAPH_TEST_DOCKER=1 and a Docker engine, it is a container.
"""

import os
import re
import secrets
import warnings
from contextlib import contextmanager

import pytest

IMAGE = "neo4j:5.26-community"
SETTINGS = ("DENDROGRAPH_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE")


def docker_is_there():
    import docker

    try:
        return docker.from_env().ping()
    except (docker.errors.DockerException, OSError):
        warnings.warn("No Docker engine answers, so the local server is used.", stacklevel=1)
        return False


@contextmanager
def container():
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    neo4j = Neo4jContainer(IMAGE, password=password)
    with neo4j.with_env("NEO4J_dbms_usage__report_enabled", "false"):
        yield {"DENDROGRAPH_URI": neo4j.get_connection_url(), "NEO4J_PASSWORD": password}


@pytest.fixture(scope="session")
def quick_java():
    """A server that lives for a minute does better without the optimising compiler."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield


@contextmanager
def local_server(path):
    from dendrograph.cypher.server import process
    from dendrograph.cypher.server.home import Home

    home = Home(path.resolve())
    try:
        process.start(home)
        yield {"DENDROGRAPH_HOME": str(path)}
    finally:
        if running := process.find(home):
            running.kill()


@pytest.fixture(scope="session")
def server(tmp_path_factory, quick_java):
    """The environment that selects this worker's server."""
    in_docker = os.environ.get("DENDROGRAPH_TEST_DOCKER") and docker_is_there()
    with container() if in_docker else local_server(tmp_path_factory.mktemp("home")) as environment:
        yield environment


@pytest.fixture(autouse=True)
def away_from_the_users_database(monkeypatch, tmp_path_factory):
    """No test reaches the database of whoever runs it, even by mistake."""
    for setting in SETTINGS:
        monkeypatch.delenv(setting, raising=False)
    unusable = tmp_path_factory.getbasetemp() / "use-the-graph-fixture"
    unusable.touch()
    monkeypatch.setenv("DENDROGRAPH_HOME", str(unusable))


@pytest.fixture
def graph(server, away_from_the_users_database, monkeypatch):
    from dendrograph import connect

    for setting, value in server.items():
        monkeypatch.setenv(setting, value)
    with connect() as graph:
        empty(graph)
        yield graph


def empty(graph):
    graph.cypher(
        "MATCH (node) WHERE NOT (node:Store AND properties(node) = $ours) DETACH DELETE node",
        {"ours": {"application": "dendrograph", "format": 1}},
        write=True,
    )


@pytest.fixture
def local(server, graph):
    """The local server behind `graph`."""
    from dendrograph.api.server import LocalServer

    if "DENDROGRAPH_HOME" not in server:
        pytest.skip("This is about the local server, and the tests are using a container.")
    return LocalServer()


@pytest.fixture(autouse=True)
def what_the_examples_assume(request, away_from_the_users_database, monkeypatch):
    """Give a docstring's examples `dg`, an empty folder and, if they need one, an empty `graph`."""
    if isinstance(request.node, pytest.DoctestItem):
        import dendrograph

        test = request.node.dtest
        source = "".join(example.source for example in test.examples)
        test.globs["dg"] = dendrograph
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
        if re.search(r"\bgraph\.|connect\(", source):
            test.globs["graph"] = request.getfixturevalue("graph")
        if ".start()" in source:
            request.getfixturevalue("local")
