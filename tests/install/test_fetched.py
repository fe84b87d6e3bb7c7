"""A project clones tensim with FetchContent, builds it and runs kernels."""

import os

from projects import SOURCE, assert_all_ran, configure_command, run, setting


def repository_of_working_tree(folder):
    run("git", "init", "--bare", folder)
    git = ["git", f"--git-dir={folder}", f"--work-tree={SOURCE}"]
    run(*git, "add", "--all", cwd=SOURCE)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    run(*git, *identity, "commit", "--no-gpg-sign", "--no-verify", "--message", "All", cwd=SOURCE)
    return folder.as_uri()


def test_a_project_fetches_tensim_and_runs_kernels(tmp_path):
    build = tmp_path / "build"
    launcher = [str(SOURCE / "tests/install/as-top-level"), setting("CMAKE_CXX_COMPILER_LAUNCHER")]
    run(
        *configure_command(
            SOURCE / "examples/downstream/fetch_content",
            build,
            TENSIM_URL=repository_of_working_tree(tmp_path / "tensim.git"),
            CMAKE_CXX_COMPILER_LAUNCHER=";".join(filter(None, launcher)),
        )
    )

    # The clone's files are compiled with the flags that this project gives them. But the paths are
    # made to look as in a checkout, so that ccache knows each one that has been compiled before.
    fetched = build / "_deps"
    (fetched / "tensim-build").rename(fetched / "tensim-src/build")
    (fetched / "tensim-build").symlink_to("tensim-src/build")
    cache = {"CCACHE_BASEDIR": str(fetched), "CCACHE_NOHASHDIR": "1", "CCACHE_READONLY": "1"}
    run("cmake", "--build", build, "--parallel", "2", env=os.environ | cache)

    output = run("ctest", "--test-dir", build, "--verbose", "--no-tests=error")
    assert_all_ran(output)
    assert "fuzz_" not in output, "tensim's own tests are no part of the project"

    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists(), "nor are its install rules"
