import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import wordorder

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does: idle BLAS threads spin
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "treebanks").is_dir():
        pytest.skip("the real data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def run():
    """Run the command line as a user would, and make sure that it shows no traceback."""

    def command(*arguments, status=0, **options):
        call = [sys.executable, "-m", "wordorder", *map(str, arguments)]
        done = subprocess.run(call, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return command


@pytest.fixture(scope="session")
def sample_rules():
    """The default rules of the bundled sample."""
    return wordorder.learn(wordorder.sample(), preferences=False)


@pytest.fixture(scope="session")
def german_rules(shared):
    """The default rules of a real German treebank."""
    return wordorder.learn(shared / "treebanks/de_gsd/train.conllu", preferences=False)


@pytest.fixture
def compiled(tmp_path):
    """Compile some LaTeX with the packages that the manual names, and give the log."""
    packages = ["booktabs", "graphicx", "pifont", "colortbl", "arydshln", "forest", "gb4e"]
    files = [f"{name}.sty" for name in (*packages, "environ")] + ["pzdr.tfm"]
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", *files], capture_output=True).returncode:
        pytest.skip(f"LaTeX with {', '.join(packages)} is not installed")

    def compile(body):
        preamble = rf"\documentclass{{article}}\usepackage{{{','.join(packages)}}}\noautomath"
        (tmp_path / "paper.tex").write_text(f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n", "utf-8")
        call = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
        done = subprocess.run(call, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
        return done.stdout

    return compile
