"""Graphs with the user's own vertices, and games that are functions."""

import itertools
import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path

import networkx as nx
import pytest

import grundy
from grundy import Game, Graph


def kayles(pins: int) -> Iterator[list[int]]:
    for rest in (pins - 1, pins - 2):
        yield from ([left, rest - left] for left in range(rest + 1))


def test_tokens_on_a_dictionary_or_a_digraph() -> None:
    options: dict[object, Iterable[object]] = {1: ["1", (0, 0)], "1": [(0, 0)], "loop": ["loop"]}
    for graph in (Graph(options), Graph(nx.DiGraph(options)), pickle.loads(pickle.dumps(Graph(options)))):
        values = {vertex: (own.value, own.winner) for vertex, own in graph.values().items()}
        assert values == {
            1: (2, "first"),
            "1": (1, "first"),
            (0, 0): (0, "second"),
            "loop": (grundy.Infinite(frozenset()), "draw"),
        }
        move = grundy.solve(graph(1), Game("nim")(1)).move
        assert move and (move.before.value, move.to[0].value) == (1, "1")
    assert Graph([("a", "b")], misere=True).value("a").winner == "second"
    with pytest.raises(grundy.InputError, match="no vertex 2"):
        Graph(options)(2)
    with pytest.raises(grundy.InputError, match="undirected"):
        Graph(nx.path_graph(3)).value(0)
    with pytest.raises(grundy.InputError, match="no list"):
        Graph({"a": "bc"})


def test_a_graph_as_a_parameter_keeps_its_vertices() -> None:
    board = Game("arc-kayles", G=nx.grid_2d_graph(2, 3))
    solution = pickle.loads(pickle.dumps(board)).solve()
    assert solution.value == Game("cram", r=2, c=3).value().value
    assert board().value - solution.move.to[0].value == {(0, 1), (1, 1)}
    assert board.value([(0, 0), (0, 1)]).value == 1
    assert Game("node-kayles", G=nx.petersen_graph()).value().value == 1
    assert Game("node-kayles", G={"a": ["b"], "b": ["c"]}).value().value == 2
    walk = Game(
        "param G = [{}], goal; v -> w for w in G[v] if w != goal",
        goal='x"y',
        G={"a": ['x"y', "c"], "c": ["d"]},
    )
    assert pickle.loads(pickle.dumps(walk)).value("a").value == 0
    with pytest.raises(grundy.InputError, match="undirected"):
        Game("node-kayles", G=nx.DiGraph([(0, 1)]))


def test_a_graph_s_file_is_read_as_people_save_it(tmp_path: Path) -> None:
    (tmp_path / "g.csv").write_bytes("from;to\r\nZürich;Bern\r\nBern;Genève\r\n".encode("cp1252"))
    assert Graph.read(tmp_path / "g.csv").value("Zürich").value == 0
    assert Game("node-kayles", G=tmp_path / "g.csv")().value == {"Zürich", "Bern", "Genève"}
    assert "Genève" in Graph(tmp_path / "g.csv").plot().svg


def test_a_function_has_the_values_of_its_rules() -> None:
    own, rules = Game(kayles), Game("kayles")
    assert own.table(30).tolist() == rules.table(30).tolist()
    assert Game(kayles, misere=True).table(12).tolist() == Game("kayles", misere=True).table(12).tolist()
    solution = grundy.solve(pickle.loads(pickle.dumps(own))(9), rules(4), Game(lambda n: range(n))(2))
    assert solution.move and grundy.solve(solution.after(solution.move)).winner == "second"
    pairs = Game(lambda p: [(p[0] - 1, p[1])] * (p[0] > 0) + [(p[0], k) for k in range(p[1])])
    assert pairs.table((1, 2)).tolist() == [[0, 1, 2], [1, 0, 3]]
    assert Game(lambda n: [n - 1] if n else None).value(30_001).value == 1


def test_a_function_s_faults_reach_the_caller() -> None:
    with pytest.raises(ZeroDivisionError):
        Game(lambda n: [n - 1 + 0 // n]).value(5)
    with pytest.raises(grundy.InputError, match="'a' → 'a'"):
        Game(lambda word: [word]).value("a")
    with pytest.raises(grundy.InputError, match="hashed"):
        Game(lambda _: [{1}]).value(1)
    with pytest.raises(grundy.InputError, match="needs rules"):
        Game(kayles).pattern()
    with pytest.raises(grundy.MemoryLimitError):
        Game(lambda _: itertools.count(1)).value(0, memory="2M")
    with pytest.raises(grundy.TimeLimitError):
        Game(lambda n: [n + 1]).value(0, timeout=0.2)


def test_vertices_that_are_numbers_from_0_keep_them_and_views_are_refused() -> None:
    game = Game("param G = [{}]; start 0; v -> w for w in G[v]", G={1: [0], 0: [], 2: [0, 1]})
    assert (game().value, game.count("v for v in 0..0").losing, game.value(2).value) == (0, 1, 2)
    for wrong in (nx.path_graph(4).edges, nx.grid_2d_graph(2, 2).nodes, ["v1", "v2"]):
        with pytest.raises(TypeError):
            Graph(wrong)
