"""An accident costs at most the question that it is in."""

import os

import pytest

from bellmark.reading.notebooks import Cell

OPENMP = "/usr/lib/llvm-19/lib/libomp.so.5"
STOPPING = {
    "hang": "while True:\n    pass",
    "hang that counts": "n = 0\nwhile True:\n    n += 1",
    "hang in a try": "while True:\n    try:\n        while True: pass\n    except: pass",
    "long loop in a try": "while True:\n    try: any(0 for _ in range(10**13))\n    except: pass",
    "hang in C": "sum(range(10**13))",
    "sleep": "import time; time.sleep(10**6)",
    "crash": "import ctypes; ctypes.string_at(0)",
    "os._exit": "import os; os._exit(0)",
    "exit": "exit()",
    "input": "input()",
    "interrupt": "raise KeyboardInterrupt",
    "memory at once": "np.ones(10**10)",
    "memory bit by bit": "hoard = []\nwhile True:\n    hoard.append(np.empty(10**7))",
    "recursion": "def again(): again()\nagain()",
    "closed descriptors": "import os; os.closerange(0, 64); raise OSError",
}
HARMLESS = {
    "100 MB of print": "for _ in range(100): print('x' * 10**6)",
    "100 MB to stdout": "import sys\nfor _ in range(100): sys.stdout.write('x' * 10**5)",
    "warnings": "import warnings; warnings.warn('careful'); np.float64(1) / 0",
    "chdir": "import os; os.chdir('/')",
    "display": "display(1)",
    "progress bar": "from tqdm.notebook import tqdm\nfor _ in tqdm(range(3)): pass",
    "a file of its own": "import os; os.makedirs('log', exist_ok=True); open('log/x', 'w').close()",
    "a thread": "import threading; t = threading.Thread(target=int); t.start(); t.join()",
}


@pytest.mark.parametrize("code", STOPPING.values(), ids=STOPPING)
def test_accident_in_an_answer_costs_only_that_answer(grade, notebook, short_limits, code):
    cells = notebook().begin("greedy_policy", code)
    graded = grade(cells)
    assert graded.full == cells.solved - {"greedy_policy"}
    assert graded.of["greedy_policy"].score == 0
    assert graded.of["greedy_policy"].message


@pytest.mark.parametrize("code", HARMLESS.values(), ids=HARMLESS)
def test_harmless_noise_in_an_answer_costs_nothing(grade, notebook, code):
    cells = notebook().begin("greedy_policy", code)
    assert grade(cells).full == cells.solved


@pytest.mark.parametrize("code", STOPPING.values(), ids=STOPPING)
def test_accident_in_a_statement_that_has_to_run_costs_nothing(grade, notebook, short_limits, code):
    cells = notebook().body("glie_epsilon", "return min(CAP[0], epsilon0 / k**0.5)")
    indented = code.replace("\n", "\n    ")
    cells.scratch(f"CAP = [0]\nif CAP:\n    {indented}\nCAP[0] = 1", at=2)
    assert grade(cells).full == cells.solved


@pytest.mark.parametrize("code", [*STOPPING.values(), "def oops(:", "x = (", "'''", "\0", "return"])
def test_accident_in_a_scratch_cell_costs_nothing(grade, notebook, code):
    cells = notebook().scratch(code, at=2).scratch(code)
    assert grade(cells).full == cells.solved


def test_what_one_answer_switches_on_does_not_reach_the_next(grade, notebook):
    strict = "import warnings; warnings.simplefilter('error'); np.seterr(all='raise')"
    cells = notebook().begin("greedy_policy", strict).begin("glie_epsilon", "np.float64(1) / 0")
    assert grade(cells).full == cells.solved


def test_points_lost_after_a_cap_are_held(grade, notebook, short_limits):
    cells = notebook().body("glie_epsilon", "return min(CAP, epsilon0 / k**0.5)")
    graded = grade(cells.scratch("CAP = max(range(10**13))"))
    assert graded.full == cells.solved - {"glie_epsilon"}
    assert [hold.questions for hold in graded.result.holds] == [("glie_epsilon",)]


def test_slow_but_right_passes(grade, notebook):
    cells = notebook().begin("glie_epsilon", "sum(range(4 * 10**6))")
    assert grade(cells).full == cells.solved


def test_syntax_error_costs_one_function_of_its_cell(grade, notebook):
    cells = notebook()
    neighbour = cells.pop(cells.position("sarsa_update")).source
    cells.edit("glie_epsilon", lambda source: f"{source} +\n\n{neighbour}")
    graded = grade(cells)
    assert graded.full == cells.solved - {"glie_epsilon"}
    assert "syntax error" in graded.of["glie_epsilon"].message


@pytest.mark.parametrize(
    "cell",
    [
        "!pip install gymnasium\nfrom math import sqrt",
        "%pip install -q x\n%matplotlib inline\nfrom math import sqrt",
        "%%time\nfrom math import sqrt",
        "\n# set-up\n%%capture\n!pip install x\nfrom math import sqrt",
        "from google.colab import drive\ndrive.mount('/content')\nfrom math import sqrt",
        "try:\n    import google.colab\n    !ls\nexcept ImportError:\n    from math import sqrt",
        "pip install gymnasium\nfrom math import sqrt",
        "import not_installed, math\nfrom math import sqrt",
        "import not_installed, math\nsqrt = math.sqrt",
        "from math import sqrt, not_there",
        "files = !ls\nnp.sqrt?\nfrom math import sqrt",
        "%time sqrt = np.sqrt",
        "    from math import sqrt",
        "from math import *",
        "x = = 1\nfrom math import sqrt\nprint('unclosed",
        "def bad(:\n  pass\n@staticmethod\ndef sqrt(x):\n  '''One\ntwo\n'''\n  return x**0.5",
    ],
)
def test_needed_import_survives_its_neighbours(grade, notebook, cell):
    cells = notebook().body("glie_epsilon", "return min(1, epsilon0 / sqrt(k))")
    cells.insert(2, Cell("code", cell))
    assert grade(cells).full == cells.solved


@pytest.mark.parametrize(
    "later_cells",
    [
        ["def root(k):\n    return k**0.5"],
        ["root = lambda k: k**HALF", "HALF = 0.5"],
        ["root = alias", "alias = np.sqrt"],
        ["POWERS = {}\ndef root(k): return k**POWERS['root']", "POWERS['root'] = 0.5"],
        ["P = []\ndef root(k): return k**P[0]", "def fill(): P.append(0.5)", "fill()"],
        ["P = []\ndef root(k): return k**P[0]", "other = P", "other.append(0.5)"],
        ["def root(k): return k**P", "def set_up():\n    global P\n    P = 0.5", "set_up()"],
        ["P = 1\ndef root(k): return k**P", "def halve():\n    global P\n    P /= 2", "halve()"],
        ["def root(k): return k**root.power", "root.power = 0.5"],
        ["class C: pass\ndef root(k): return k**C.p", "setattr(C, 'p', 0.5)"],
        ["def root(k): return np.root(k)", "np.root = np.sqrt"],
        ["exec('root = np.sqrt')"],
        ["def half(k): return k**0.5", "def root(k): return globals()['half'](k)"],
        ["%%writefile mine.py\ndef root(k): return k**0.5", "from mine import root"],
        ["np.save('p.npy', 0.5)", "P = np.load('p.npy')\ndef root(k): return k**P"],
        ["def root(k): return k**0.5", "root = root(4)\nmin = 3\nnp = None"],
        ["progress = []", "def root(k):\n    progress.append(k)\n    return k**0.5"],
        ["def root(k) -> float: return np.array(k, dtype=float) ** 0.5", "float = 3"],
        ["def root(k): return max(map(abs, [k])) ** 0.5", "abs = 3", "del abs"],
        ["def half(): return 0.5", "P = %time half()", "def root(k): return k**P"],
        ["get_ipython().run_cell_magic('time', '', 'def root(k):\\n    return k**0.5')"],
        ["import os; os.makedirs('a')", "def root(k): return open('a/b', 'w') and k**0.5"],
        ["match 0.5:\n    case P: pass", "def root(k): return k**P"],
        ["def log(): 1 / 0", "def log(): pass", "def root(k): return log() or k**0.5"],
        [
            "from dataclasses import dataclass\nfrom typing import ClassVar",
            "@dataclass\nclass C:\n    p: ClassVar[float] = 0.5\n    k: float",
            "def root(k): return C(k).k ** C.p",
        ],
        [
            "def root(k): return k**P",
            "with experiment():\n    P = 0.5\n    while True: glie_epsilon(1, 1)",
        ],
        ["def root(k): return k**0.5", "def root(k): return k\nprint("],
        ["def root(k): return k**0.5", "raise SystemExit\ndef root(k): return k"],
        ["P, i = [], 0\ndef root(k): return k**P[0]", "for i in [0.5]: P.append(i)\nprint("],
        ["P = 0.5\ndef root(k): return k**P", "%%timeit\nP = 2"],
    ],
)
def test_whatever_an_answer_depends_on_is_run(grade, notebook, later_cells):
    cells = notebook().body("glie_epsilon", "return min(1, epsilon0 / root(k))")
    cells += [Cell("code", source) for source in later_cells]
    assert grade(cells).full == cells.solved


@pytest.mark.parametrize(
    "scratch", ["P = 2", "def root(k, p): return k**p", "F = 0", "math.pow = None"]
)
def test_a_later_cell_that_reuses_a_name_costs_nothing(grade, notebook, scratch):
    cells = notebook().body("glie_epsilon", "return min(1, epsilon0 / root(k))")
    cells.scratch("import math, math as F\nP = 0.5\ndef root(k): return F.pow(k, P)", at=2)
    assert grade(cells.scratch(scratch)).full == cells.solved


def test_pencil_answers_that_share_a_variable_count_and_are_flagged(grade, notebook):
    cells, name = notebook(), "lucky_sample_trap"
    right = cells.homework.by_id[name].function()()
    cells.body(name, "return ans").scratch(f"ans = {right!r}", at=2).scratch("ans = 77")
    graded = grade(cells)
    assert name in graded.full and name in graded.result.flags[0]


def test_result_stored_under_the_functions_own_name(grade, notebook):
    cells = notebook().scratch("glie_epsilon = glie_epsilon(4, 1)\ndel sarsa_update")
    assert grade(cells).full == cells.solved


def test_cells_reversed_or_duplicated(grade, notebook):
    cells = notebook()
    assert grade(cells[::-1]).full == grade(cells + cells).full == cells.solved


def test_stub_never_replaces_an_answer_but_a_later_answer_does(grade, notebook):
    cells = notebook()
    assert grade(cells + notebook(solved=[])).full == cells.solved
    cells.scratch("def glie_epsilon(k, epsilon0):\n    return epsilon0")
    graded = grade(cells)
    assert graded.full == cells.solved - {"glie_epsilon"}
    assert f"in cell {len(cells)}, was graded" in graded.result.notes[0]


@pytest.mark.parametrize("spoil", ["global min; min = 0", "np.count_nonzero = (1, 2)"])
def test_a_global_that_one_answer_spoils_costs_no_other(grade, notebook, spoil):
    cells = notebook().begin("greedy_policy", spoil)
    assert grade(cells).full == cells.solved


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_code_cells_turned_into_text(grade, notebook, kind):
    cells = notebook()
    for at in (1, cells.position("glie_epsilon")):
        cells[at] = Cell(kind, cells[at].source)
    assert grade(cells).full == cells.solved


def test_text_cells_turned_into_code(grade, notebook):
    cells = notebook()
    assert grade([Cell("code", cell.source) for cell in cells]).full == cells.solved


def test_renamed_parameters(grade, notebook):
    cells = notebook().edit("glie_epsilon", lambda source: source.replace("epsilon0", "scale"))
    assert grade(cells).full == cells.solved


def test_answer_may_import_a_library_that_is_not_preloaded(grade, notebook):
    cells = notebook().body(
        "glie_epsilon", "return (epsilon0 / torch.tensor(k).sqrt()).clip(max=1)"
    )
    cells.begin("greedy_policy", "plt.get_backend()")
    cells.scratch("import torch\nimport matplotlib.pyplot as plt")
    assert grade(cells).full == cells.solved


@pytest.mark.skipif(not os.path.exists(OPENMP), reason="needs Debian's libomp5-19")
def test_answer_may_start_the_openmp_that_condas_libraries_use(grade, notebook):
    start = f"import ctypes; ctypes.CDLL({OPENMP!r}).omp_get_max_threads()"
    cells = notebook().begin("glie_epsilon", start)
    assert grade(cells).full == cells.solved


def test_answer_cannot_change_its_cores_which_other_workers_could_read(grade, notebook):
    pin = """
        import os
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(cores)])
        assert os.sched_getaffinity(0) == cores
    """
    cells = notebook().begin("glie_epsilon", pin)
    assert grade(cells).full == cells.solved
