"""An installation and the Debian package work from a moved, read-only prefix with a space in its
name. Where the system allows a mount namespace, the checkout and build folder are out of sight."""

import json
import os
import re
import shutil
import subprocess
import sys
import warnings

import pytest
from projects import BUILD, SOURCE, SQUARES, assert_all_ran, configure_command, run

UNSHARE = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
HIDE = """set -e
mount --bind -o ro "$1" "$1"; mount -t tmpfs none "$2"; mount -t tmpfs none "$3"
shift 3; exec "$@"
"""
PYTHON_FOLDER = "lib/python{}.{}/dist-packages".format(*sys.version_info)

USE_THE_MODULE = """
import sys, numpy as np, tensim
with tensim.open_device(grid=(1, 1), stalls=True) as device:
    print(tensim.to_numpy(tensim.relu(tensim.from_numpy(np.array([[-1., 2.]]), device=device))))
    squares = tensim.from_numpy(
        np.zeros((1, 4), np.int32), layout=tensim.ROW_MAJOR_LAYOUT, device=device)
    program = tensim.Program()
    program.create_circular_buffer((0, 0), 0, tensim.int32, pages=1)
    kernel = program.create_kernel(sys.argv[1], (0, 0), tensim.KernelRole.WRITER)
    program.set_runtime_args(kernel, (0, 0), [squares.buffer_address(), 4])
    tensim.enqueue_program(device, program)
    print(tensim.to_numpy(squares))
    print(tensim.get_operation_records(device)[0].stalls)
"""


class Installation:
    def __init__(self, prefix, scratch):
        self.prefix = prefix
        self.scratch = scratch
        self.program = prefix / "bin/tensim"
        self.examples = prefix / "share/doc/tensim/examples"
        self.wrapper = [*UNSHARE, "sh", "-c", HIDE, "sh", prefix, BUILD, SOURCE]
        if subprocess.run([*self.wrapper, "true"], capture_output=True).returncode != 0:
            warnings.warn("no mount namespace: the checkout stays in sight")
            self.wrapper = []

    def run(self, *command, status=0):
        environment = os.environ | {
            "PYTHONPATH": str(self.prefix / PYTHON_FOLDER),
            "XDG_CACHE_HOME": str(self.scratch / "cache"),
            "CCACHE_DISABLE": "1",
        }
        return run(*self.wrapper, *command, status=status, cwd=self.scratch, env=environment)


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "-B", folder, cwd=BUILD)
    (file,) = folder.glob("tensim_*.deb")
    return file


@pytest.fixture(scope="module", params=["cmake", "deb"])
def installation(request, tmp_path_factory):
    scratch = tmp_path_factory.mktemp(request.param)
    if request.param == "deb":
        run("dpkg-deb", "--extract", request.getfixturevalue("package"), scratch)
    else:
        run("cmake", "--install", BUILD, "--prefix", scratch / "usr")
    prefix = tmp_path_factory.mktemp("moved") / "my tools"
    (scratch / "usr").rename(prefix)
    yield Installation(prefix, scratch)
    shutil.rmtree(prefix)


def test_the_program_runs_a_job_through_a_link(installation):
    link = installation.scratch / "link"
    link.symlink_to(installation.program)
    chip = installation.prefix / "share/tensim/configs/wormhole.yaml"
    job = installation.examples / "datacopy/job_16bit.yaml"
    assert installation.run(link, "run", job, "--chip", chip).startswith("PASS")


def test_the_program_answers_a_query(installation):
    answer = json.loads(installation.run(installation.program, "query", "relu", "32x32"))
    assert answer["cycles"] > 0


def test_the_python_module_runs_kernels_and_names_their_sources(installation):
    kernel = installation.examples / "downstream/squares_kernel.cpp"
    output = installation.run(sys.executable, "-B", "-c", USE_THE_MODULE, kernel)
    assert output.startswith("[[0. 2.]]\n[[0 1 4 9]]\n")
    assert f"{installation.prefix}/share/tensim/llk/kernels/" in output
    for stub in "__init__.pyi", "py.typed":
        assert (installation.prefix / PYTHON_FOLDER / "tensim" / stub).is_file()


@pytest.mark.parametrize("chip", ["blackhole", "wormhole"])
def test_the_abi_libraries_load(installation, chip):
    script = "import ctypes, sys; c = ctypes.CDLL(sys.argv[1])\n"
    script += "c.libttsim_init(); c.libttsim_exit()"
    installation.run(sys.executable, "-c", script, installation.prefix / f"lib/libtensim_{chip}.so")


def test_no_link_leaves_the_prefix(installation):
    links = [path for path in installation.prefix.rglob("*") if path.is_symlink()]
    assert all(link.resolve(strict=True).is_relative_to(installation.prefix) for link in links)
    assert (installation.prefix / "share/tensim/llk/include/api/compute/common.h").is_file()


@pytest.mark.parametrize("installation", ["deb"], indirect=True)
def test_a_project_finds_the_package_and_runs_kernels(installation):
    build = installation.scratch / "build"
    project = installation.examples / "downstream/find_package"
    installation.run(*configure_command(project, build, CMAKE_PREFIX_PATH=installation.prefix))
    installation.run("cmake", "--build", build, "--parallel", "1")
    output = installation.run("ctest", "--test-dir", build, "--verbose", "--no-tests=error")
    assert_all_ran(output)

    # The program that was built outlives the prefix, if it is told of another or lies in one.
    squares = [build / "squares", installation.scratch / "kernel.cpp"]
    shutil.copy(project.parent / "squares_kernel.cpp", squares[1])
    elsewhere = installation.prefix.rename(installation.prefix.with_name("elsewhere"))
    try:
        assert "set TENSIM_LIBRARY_ROOT" in run(*squares, status=1)
        shutil.copy(squares[0], elsewhere / "bin")
        assert SQUARES in run(elsewhere / "bin/squares", squares[1])
    finally:
        elsewhere.rename(installation.prefix)


def test_the_package_depends_on_what_it_needs(package):
    depends = run("dpkg-deb", "--field", package, "Depends")
    names = {re.split("[ :]", entry.strip())[0] for entry in depends.split(",")}
    assert {"gcc-riscv64-unknown-elf", "python3", "python3-numpy", "libsystemc-dev"} <= names
    needed = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", BUILD / "bin/tensim"))
    owners = run("dpkg-query", "--search", *(f"*-linux-gnu/{library}" for library in needed))
    assert needed and {line.split(":")[0] for line in owners.splitlines()} <= names
