import shutil
import subprocess
import sys

import pytest
from conftest import AIS, ROOT, games, refusal, verdicts
from oracle import FIVE_RULE_GAMES
from sources import JS_RULES, SEARCH

from ttt_analysis import audit

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
SCRIPTS = {
    "commonjs.js": (JS_RULES + 'module.exports = { move: (board) => rules(board, "O", "X") };', "move"),
    "module.mjs": (
        JS_RULES
        + 'export function move(board, mark) { return rules(board, mark, mark === "X" ? "O" : "X"); }',
        "move",
    ),
    "default.js": (
        JS_RULES + 'export default async (board) => ({ index: rules(board, "O", "X") });',
        "default",
    ),
    "page.js": (
        JS_RULES
        + 'const board = [["","",""],["","",""],["","",""]]; let gameOver = false; $(".cell").on("click", aiMove);\n'
        'function aiMove() { if (gameOver) return; const i = rules(board.flat(), "O", "X"); gameOver = true;\n'
        'setTimeout(() => { board[Math.floor(i / 3)][i % 3] = "O"; document.body.innerText = i; }, 500); }',
        "",
    ),
    "ready.js": (
        'document.addEventListener("DOMContentLoaded", () => {'
        + JS_RULES
        + "\n  let cells = Array(9).fill(null);\n"
        '  function bestMove() { return rules(cells, "O", "X"); }\n});',
        "bestMove",
    ),
    "class.js": (
        JS_RULES + "class Bot { constructor(mark) { this.mark = mark; }\n"
        'choose(board) { return rules(board, this.mark, this.mark === "X" ? "O" : "X"); } }',
        "Bot.choose",
    ),
}


@needs_node
@pytest.mark.parametrize("name", SCRIPTS)
def test_kinds_of_javascript(name, write):
    source, target = SCRIPTS[name]
    document = audit(write(name, source) + f":{target}" * bool(target)).to_dict()
    assert (games(document), verdicts(document)) == (FIVE_RULE_GAMES, ("unbeatable", "beatable"))


@needs_node
@pytest.mark.parametrize(
    ("setup", "condition", "verdict"),
    [
        ("", "Math.random() === 0.5", "no-loss-found"),
        ("const { random } = Math;", "random() < 1e-9", "beatable"),
        ("const mood = Math.random();", "mood === 0.5", "no-loss-found"),
        ("let calls = 0;", "++calls === 1e9", "no-loss-found"),
        ("const tick = ((n) => () => ++n)(0);", "tick() === 1e9", "no-loss-found"),
        (
            "const ticks = (function* () { for (let n = 0; ; ) yield n++; })();",
            "ticks.next().value === 1e9",
            "no-loss-found",
        ),
        (
            "class C { #n = 0; tick() { return ++this.#n; } } const c = new C();",
            "c.tick() === 1e9",
            "no-loss-found",
        ),
        ("class C { late() { return Date.now() === 5; } } const c = new C();", "c.late()", "no-loss-found"),
        ("", 'document.getElementById("level").value === "easy"', "no-loss-found"),
        ("", '$("#level").val() === "easy"', "no-loss-found"),
        ("", 'localStorage.getItem("wins") === "5"', "no-loss-found"),
        ('const easy = document.getElementById("easy").checked === true;', "easy", "no-loss-found"),
        ('const log = document.getElementById("log");', '(log.innerHTML += "!") === 5', "unbeatable"),
        ('const who = document.getElementById("name").value;', "false", "unbeatable"),
        (
            "const size = ((memo) => (key) => (memo[key] ??= key.length))({});",
            "size(board.join()) < 0",
            "unbeatable",
        ),
        ('const { format, inspect } = require("node:util");', "format(inspect(board)) === 5", "unbeatable"),
        ("", "Date.now() === 5", "no-loss-found"),
        ("", 'require("crypto").randomInt(1e9) === 5', "no-loss-found"),
        (
            "",
            "board[4] === 'O' && board[1] === 'X' && board.filter((c) => /[XO]/.test(c)).length === 2 && missing()",
            "faulty",
        ),
    ],
)
def test_javascript_is_proved_only_when_it_can_be(setup, condition, verdict, write):
    source = f"""{setup}\nconst AI = "O";\nfunction move(board) {{
        return ({condition}) ? board.findIndex((c) => c !== "X" && c !== "O") : rules(board, AI, "X"); }}"""
    assert audit(write("game.js", JS_RULES + source) + ":move", seat="first").verdicts["first"] == verdict


@needs_node
@pytest.mark.parametrize(("step", "verdict"), [("++calls", "no-loss-found"), ("calls", "unbeatable")])
def test_state_in_another_module_is_noticed(step, verdict, write):
    write("mood.mjs", f"let calls = 0;\nexport const tired = () => {step} === 1e9;")
    source = 'const AI = "O";\nexport function move(board) { return tired() ? 99 : rules(board, AI, "X"); }'
    path = write("game.mjs", 'import { tired } from "./mood.mjs";' + JS_RULES + source)
    assert audit(path + ":move", seat="first").verdicts["first"] == verdict


@needs_node
def test_the_sample_page_script():
    seat = audit(AIS / "browser_game.js", seat="second").to_dict()["seats"]["second"]
    assert (seat["verdict"], seat["exact"]) == ("beatable", False)


def test_without_node(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "needs Node.js" in refusal("audit-ai", AIS / "browser_game.js")


def engine(write, answer):
    loop = f"""
import random, sys
for line in sys.stdin:
    board, mark = line.split()[0].replace("/", "").replace(".", " "), line.split()[1]
    {answer}
"""
    return f'cmd:"{sys.executable}" "{write("engine.py", SEARCH + loop)}"'


def test_the_sample_program():
    document = audit(f'cmd:"{sys.executable}" "{AIS / "line_engine.py"}"').to_dict()
    assert games(document) == ((83, 16, 58), (200, 36, 429))
    assert document["assumes"] == ["the program lists every move it might play"]


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("print(*good(board, mark))", "unbeatable"),
        ("print(random.choice(good(board, mark)))", "no-loss-found"),
        ("print(*good(board, mark), *[bad(board, mark)] * trap(board))", "beatable"),
        ("print('hello' if trap(board) else good(board, mark)[0])", "faulty"),
        ("sys.exit(4) if trap(board) else print(good(board, mark)[0])", "faulty"),
        ("print('4' * 10**6 if trap(board) else good(board, mark)[0])", "faulty"),
    ],
)
def test_programs(answer, verdict, write):
    assert audit(engine(write, answer), seat="second").verdicts == {"second": verdict}


def test_unlisted_choices_in_one_seat_withhold_the_proof_from_both(write):
    unsteady = engine(
        write, "print(random.choice(good(board, mark)) if mark == 'O' else good(board, mark)[0])"
    )
    assert verdicts(audit(unsteady).to_dict()) == ("no-loss-found", "no-loss-found")


@pytest.mark.parametrize("seat", ["first", "both"])
def test_a_program_that_does_not_start(seat):
    assert "no-such-engine" in refusal("audit-ai", "cmd:no-such-engine", "--seat", seat).split(": ", 2)[2]


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
def test_the_c_example_is_unbeatable(tmp_path):
    subprocess.run(["cc", "-O2", ROOT / "examples" / "engine.c", "-o", tmp_path / "engine"], check=True)
    assert audit(f"cmd:{tmp_path / 'engine'}").unbeatable
