"""Each question, against the command or a plain definition."""

import io
import json
import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
import pytest

import grundy
from grundy import Game, Table

HALVING = Game("take 1..n/2")
# Its values are the number of factors 2, which is not proved.
DIVISORS = "require n >= 1; take d for d in divisors(n) if d < n"


def command(*words: str, input: str = "") -> subprocess.CompletedProcess[str]:
    program = Path(sys.executable).with_name("grundy")
    return subprocess.run([program, *words], input=input, capture_output=True, text=True, check=False)


def test_the_wheel_has_the_command_with_its_exit_codes() -> None:
    assert json.loads(command("solve", "nim", "3", "5", "--json").stdout)["value"] == "6"
    assert command("judge", "halving", input="1 1 2").stdout == "Case 1: Alice\n"
    lines = ["check", "nim", "0"], ["solve", "take"], ["pattern", "0.6", "--timeout", "0.1"], ["--version"]
    assert [command(*words).returncode for words in lines] == [1, 2, 3, 0]


def test_answers_print_what_the_command_does() -> None:
    kayles, family = Game("kayles"), "[n, 2 * n] for n in 1..1e18"
    pairs = [
        (kayles.pattern(explain=True), ["pattern", "kayles", "--explain"]),
        (kayles.check("n % 4"), ["check", "kayles", "n % 4"]),
        (kayles.count(family, sum="n", mod=97), ["count", "kayles", family, "--sum=n", "--mod=97"]),
        (kayles.quotient(), ["quotient", "kayles"]),
        (kayles.summary(999), ["table", "kayles", "--to=999", "--summary"]),
        (kayles.table_text(9, "dot"), ["table", "kayles", "--to=9", "--format=dot"]),
        (kayles.export("rust", program=True), ["export", "kayles", "--lang=rust", "--program"]),
        (
            grundy.solve(kayles(7) * 3, HALVING(9), explain=True),
            ["solve", "kayles", "7:3", "+", "take 1..n/2", "9", "--explain"],
        ),
    ]
    for answer, words in pairs:
        assert str(answer).rstrip() == command(*words).stdout.rstrip()
        assert pickle.loads(pickle.dumps(answer)) == answer


def test_integers_have_any_size() -> None:
    huge = HALVING.value(10**9000)
    assert (huge.value, int(huge), huge.winner, huge.status) == (
        10**9000 // 2,
        10**9000 // 2,
        "first",
        "proved",
    )
    move = grundy.solve(Game("nim")(10**9000), Game("nim")(np.int8(5))).move
    assert move and (move.part, move.to[0].value, len(repr(move)) > 9000) == (0, 5, True)
    assert HALVING.value(1e6).value == HALVING.value("1e6").value == 500_000
    with pytest.raises(grundy.InputError, match="float"):
        HALVING.value(1e30)


def test_a_conjecture_never_passes_for_a_plain_number() -> None:
    game, far = Game(DIVISORS), 3 * 2**200
    guess = game.value(far)
    assert (guess.value, guess.status, f"{guess.value}") == (200, "conjectured", "200 (conjectured)")
    assert isinstance(pickle.loads(pickle.dumps(guess)).value, grundy.Conjectured)
    table = game.table(far + 1, first=far, certain=False)
    assert (table.tolist(), *(vars(own)["status"] for own in (table[:1], Game("nim").table(1) + table))) == (
        [200, 0],
        "conjectured",
        "conjectured",
    )
    refusals: list[Callable[[], object]] = [
        lambda: int(guess),
        lambda: game.value(far, certain=True, timeout=1),
        lambda: game.pattern(certain=True),
        lambda: bool(game.check("ctz(n)")),
        lambda: game.table(far + 1, first=far),
        lambda: game.export("cpp", certain=True),
    ]
    for refusal in refusals:
        with pytest.raises(grundy.NoAnswerError):
            refusal()
    with pytest.warns(UserWarning, match="conjectured"):
        assert game.export("cpp").status == "conjectured"


def test_tables_are_arrays_over_the_library_s_own_memory() -> None:
    table = HALVING.table(8)
    assert (table.tolist(), table.status, table.max()) == ([0, 0, 1, 0, 2, 1, 3, 0, 4], "computed", 4)
    base: object = Game("0.6").table(10**5)
    while isinstance(base, np.ndarray):
        assert not base.flags.owndata
        base = base.base
    assert Game("wythoff").table((2, 3)).tolist() == [[0, 1, 2, 3], [1, 2, 0, 4], [2, 0, 1, 5]]
    assert Game("nim").table(10**30 + 1, first=10**30).tolist() == [10**30, 10**30 + 1]
    assert Game("nim").table(302, first=300).tolist() == [300, 301, 302]
    assert Game("nim", misere=True).table(3).tolist() == [1, 0, 2, 3]
    assert Game("cram").table({"r": 2, "c": 3}, first=1).tolist() == [[0, 1, 1], [1, 0, 1]]
    marked = Game("require n != 1; take 1, 2; n -> win if n == 4").table(5)
    assert marked.tolist() == [0, Table.ILLEGAL, 1, 0, Table.WIN, 1]
    assert Game("require n >= 1; take 1..n").table(200).tolist() == [Table.ILLEGAL, *range(200)]
    for protocol in (2, 5):
        again = pickle.loads(pickle.dumps(table, protocol))
        assert (again.tolist(), again.status, again.first) == (table.tolist(), "computed", (0,))


def test_positions_and_parameters_are_python_s_values(tmp_path: Path) -> None:
    game = Game(
        'param S = {}, W = ""; (n, U{}, A[]) -> (n - k, U except k, A + [len(W)]) for k in S & U',
        S=range(1, 3),
        W='a,"b',
    )
    solution = game.solve((3, {2, 9}, []))
    assert solution.move and [own.value for own in solution.after(solution.move)] == [
        (1, frozenset({9}), (4,))
    ]
    assert pickle.loads(pickle.dumps(game)).solve((3, {2, 9}, [])) == solution
    assert Game('W[] -> W[1..] if len(W) > 0 and W[0] == "a"').value("a, b").value == 1
    assert (Game("cram", r=2, c=3).value().value, Game("wythoff").value(3, 5).winner) == (1, "second")
    run = Game("nim").solve(range(1, 10**18 + 1))
    assert run.move and run.value == 10**18 and grundy.solve(run.after(run.move)).winner == "second"
    assert Game("nim")("7:3") == Game("nim")(7) * 3
    (tmp_path / "a.game").write_bytes("param b\r\ntake powers(b) # é\r\n".encode("utf-16"))
    assert Game(tmp_path / "a.game", b=6).value(13).value == 2


def test_all_moves_and_misere_play() -> None:
    nim = Game("nim")
    assert [(own.part, own.to[0].value) for own in nim.solve(5, 6, 7, all_moves=True).moves] == [
        (0, 1),
        (1, 2),
        (2, 3),
    ]
    assert (grundy.solve(nim(1), nim(1), misere=True).winner, nim.solve(1, 1).move) == ("first", None)
    far = Game("kayles", misere=True).solve(10**18, 26, all_moves=True)
    assert far.status == "proved" and far.move and far.shortfall
    with pytest.raises(grundy.InputError, match="only some"):
        grundy.solve(nim(1), Game("nim", misere=True)(1))


def test_checks_counts_and_contests(tmp_path: Path) -> None:
    wrong = HALVING.check("n / 2")
    assert (bool(wrong), wrong.status, wrong.position, wrong.claimed, wrong.value) == (
        False,
        "refuted",
        3,
        1,
        0,
    )
    assert Game("take 1, 2").check("n % 3 != 0", wins=True)
    assert Game("nim").count("[n, 2 * n, 3 * n] for n in 1..2**10").losing == 144
    (tmp_path / "in").write_text("1 2")
    game = Game("nim", input="*case(n)", output=("{value}", "no"))
    for source in ("1 2", b"1 2", tmp_path / "in", io.StringIO("1 2")):
        assert game.judge(source).lines == ["1", "2"]
    officers = Game("officers")
    officers.table(5000, checkpoint=tmp_path / "own")
    assert command("table", "0.6", "--to=9", "--checkpoint", str(tmp_path / "own")).returncode == 0
    assert (officers.table(6000, checkpoint=tmp_path / "own") == officers.table(6000)).all()


@pytest.mark.parametrize(
    ("formula", "fault", "fix"),
    [
        ("n // 2", "//", "`/`"),
        ("n ^ 3", "^", "xor"),
        ("1 if n else 0", "if", "if c then x else y"),
        ("n.bit_count()", ".", "popcount"),
        ("math.gcd(n, 2)", "math", "gcd(a, b)"),
    ],
)
def test_python_s_own_operators_get_ours_named(formula: str, fault: str, fix: str) -> None:
    with pytest.raises(grundy.InputError) as caught:
        HALVING.check(formula)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.text[slice(*error.span)] == fault and fix in error.help


def test_errors_keep_their_place_in_characters() -> None:
    with pytest.raises(ValueError) as caught:
        Game("# 先手\ntake 1..m")
    assert isinstance(caught.value, grundy.InputError) and (caught.value.line, caught.value.column) == (2, 9)
    assert "\n  take 1..m\n          ^\nhelp: " in str(caught.value)
    with pytest.warns(UserWarning, match="rounds down"):
        Game("take k for k in 1..n if k < n/2")
    with pytest.raises(grundy.InputError, match="no parameter `c`"):
        Game("osho", c=1)
    with pytest.raises(TypeError, match="timeot"):
        HALVING.pattern(timeot=1)  # type: ignore[call-arg]


def test_notebooks_get_tables_and_pictures_in_which_text_stays_text(tmp_path: Path) -> None:
    assert "<th>10</th><td>5</td>" in (HALVING.table(12)._repr_html_() or "")
    marked = Game('take 1; input *case(n); output "<b>" else "<i>"').judge("1")._repr_html_()
    assert "&lt;b&gt;" in marked and ">proved<" in marked
    picture = Game("wythoff").plot(30, title="<script>")
    picture.save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG") and "<script>" not in picture.svg
    assert [own.name for own in tmp_path.iterdir()] == ["a.png"]


def test_play(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.setattr(sys, "stdin", io.StringIO("hint\n4 -> 1\n1 -> 0\n"))
    grundy.play(Game("nim")(1), Game(lambda n: range(n))(4))
    said = capsys.readouterr().out
    assert "You can win: `4 -> 1`" in said and said.endswith("I have no move. You win.\n")


def test_misere_play_and_conjectures_are_not_lost_on_the_way() -> None:
    nim = Game("nim")
    solution = grundy.solve(nim(3), nim(1), misere=True)
    assert solution.move and grundy.solve(solution.after(solution.move)).winner == "second"
    guess, own = Table._of(np.arange(3), "conjectured", (0,)), nim.table(2)
    assert vars(np.concatenate([own, guess]))["status"] == "conjectured" and own.status != "conjectured"
    own[1:][:] = guess[1:]
    assert (own.status, f"{grundy.Conjectured(1200):,}") == ("conjectured", "1,200 (conjectured)")
    slips: list[Callable[[], object]] = [
        lambda: bool(solution),
        lambda: Game("wythoff").table({3, 8}),
        lambda: Game("nim", output=cast(Any, "Yes")),
        lambda: nim(3) * cast(Any, "2"),
    ]
    for slip in slips:
        with pytest.raises(TypeError):
            slip()
