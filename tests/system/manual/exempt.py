"""The blocks that no test runs: by page and by how each begins, with the reason."""

NOT_RUN = {
    ("README.md", "./dev run"): "it installs system packages, and starts these tests",
    ("README.md", "pip install tandem_vp"): "it needs a wheel; see test_wheel.py",
    ("docs/install.md", "python3 -m venv"): "the tests are in a virtual environment already",
    ("docs/install.md", "pip install tandem_vp"): "it needs a wheel; see test_wheel.py",
    ("docs/install.md", "sudo apt-get"): "it installs system packages, and builds Tandem again",
    ("docs/sweeps.md", "dask scheduler"): "it needs several machines; see test_sweep_cluster.py",
}


def is_exempt(page, block):
    return any(page.name == name and block.text.startswith(start) for name, start in NOT_RUN)
