"""maturin's build backend, with the `life` program added to the wheel.

maturin packs either a module or programs. So the program is built first, with the same profile and
features, and handed over as a script. `pip install . -C profile=dev` chooses another profile.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin

Config = Mapping[str, Any] | None

DATA = Path("python/wheel-data")

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"

get_requires_for_build_wheel = maturin.get_requires_for_build_wheel
get_requires_for_build_editable = maturin.get_requires_for_build_editable
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist


def build_wheel(
    wheel_directory: str, config_settings: Config = None, metadata_directory: str | None = None
) -> str:
    return _build(maturin.build_wheel, wheel_directory, config_settings)


def build_editable(
    wheel_directory: str, config_settings: Config = None, metadata_directory: str | None = None
) -> str:
    return _build(maturin.build_editable, wheel_directory, config_settings)


def build_sdist(sdist_directory: str, config_settings: Config = None) -> str:
    with _data_folder():
        return str(maturin.build_sdist(sdist_directory, config_settings))


def _build(build: Callable[[str, Config], str], folder: str, config: Config) -> str:
    profile = ["--profile", (config or {}).get("profile", "wheel")]
    program = _build_program(profile)
    with _data_folder():
        (DATA / "scripts").mkdir()
        shutil.copy2(program, DATA / "scripts")
        return build(folder, {"build-args": profile + maturin.get_maturin_pep517_args(config)})


def _build_program(profile: list[str]) -> str:
    if "puccinialin" in get_requires_for_build_wheel():
        # There is no Rust here, and this is how maturin gets one.
        from puccinialin import setup_rust

        os.environ.update(setup_rust())
    # `--workspace` gives the dependencies the features that the module will ask for.
    command = [shutil.which("cargo") or "cargo", "build", "--workspace", "--bin=life", *profile]
    command.append("--message-format=json-render-diagnostics")
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return str(next(filter(None, (json.loads(line).get("executable") for line in lines))))


@contextmanager
def _data_folder() -> Iterator[None]:
    shutil.rmtree(DATA, ignore_errors=True)
    DATA.mkdir()
    try:
        yield
    finally:
        shutil.rmtree(DATA)
