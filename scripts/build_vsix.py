"""Builds the VS Code extension: for each platform, one .vsix that carries the server.

Needs npm and uv. Any machine can build every platform's file.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.9", "3.10", "3.11", "3.12", "3.13")
# VS Code's name for each platform, and uv's. Ascend servers often have an old glibc.
PLATFORMS = {
    "linux-x64": "x86_64-manylinux_2_17",
    "linux-arm64": "aarch64-manylinux_2_17",
    "win32-x64": "x86_64-pc-windows-msvc",
    "darwin-arm64": "aarch64-apple-darwin",
}
# Every platform gets the versions of the most limited one, so what is tested is what ships.
MOST_LIMITED = "linux-arm64"
NATIVE_SUFFIXES = (".so", ".pyd")
UNUSED = ("bin", ".lock", "_yaml", "libcst/**/tests")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", choices=PLATFORMS, help="default: all")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="default: dist/")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    if not (ROOT / "node_modules").is_dir():
        run("npm", "ci")
    version = json.loads((ROOT / "package.json").read_bytes())["version"]
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        common, pins = scratch / "common", scratch / "pins.txt"
        stage_common(common, scratch)
        run("uv", "pip", "compile", "pyproject.toml", "-o", pins, *wheels(MOST_LIMITED, PYTHONS[0]))
        for target in options.target or PLATFORMS:
            stage = scratch / target
            shutil.copytree(common, stage)
            install_dependencies(stage / "bundled" / "libs", target, pins, scratch)
            vsix = options.out.resolve() / f"msls-{version}-{target}.vsix"
            package(stage, target, vsix)
            print(f"{vsix} ({vsix.stat().st_size / 1e6:.1f} MB)")


def stage_common(stage: Path, scratch: Path) -> None:
    """The client and the server's own code, which are the same on every platform."""
    shutil.copytree(
        ROOT / "server" / "msls",
        stage / "bundled" / "libs" / "msls",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    shutil.copy(ROOT / "extension" / "boot.py", stage / "bundled")
    for folder in ("l10n", "walkthrough"):
        shutil.copytree(ROOT / "extension" / folder, stage / "extension" / folder)
    manifests = [ROOT / "package.json", *ROOT.glob("package.nls*.json")]
    for file in (*manifests, ROOT / "extension" / "README.md", *ROOT.glob("LICENSE*")):
        shutil.copy(file, stage)
    (stage / ".vscodeignore").touch()
    client, inputs = stage / "dist" / "extension.js", scratch / "inputs.json"
    run("npm", "run", "compile", "--", f"--outfile={client}", f"--metafile={inputs}")
    copy_client_licences(json.loads(inputs.read_bytes())["inputs"], stage / "dist" / "licenses")


def copy_client_licences(inputs: list[str], destination: Path) -> None:
    """The Python packages bring theirs along, in their .dist-info folders."""
    found = (re.match(r".*node_modules/((?:@[^/]+/)?[^/]+)", file) for file in inputs)
    for folder, name in {(match[0], match[1]) for match in found if match}:
        files = (ROOT / folder).iterdir()
        licences = [file for file in files if re.match(r"(?i)licen[cs]e|thirdparty", file.name)]
        if not licences:
            sys.exit(f"{name} is bundled, but has no licence file")
        (destination / name).mkdir(parents=True, exist_ok=True)
        for licence in licences:
            shutil.copy(licence, destination / name)


def install_dependencies(libraries: Path, target: str, pins: Path, scratch: Path) -> None:
    """What the oldest Python needs serves the newer ones too, but for libcst's native module."""
    oldest, *newer = PYTHONS
    install = ("uv", "pip", "install", "--constraint", pins, "--link-mode", "copy", "--target")
    run(*install, libraries, "-r", "pyproject.toml", *wheels(target, oldest))
    for path in [path for pattern in UNUSED for path in libraries.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    # The others are optional accelerators for one Python, with pure Python beside them.
    for module in native_modules(libraries):
        if module.parts[0] != "libcst":
            (libraries / module).unlink()
    for python in newer:
        other = scratch / f"{target}-{python}"
        run(*install, other, "--no-deps", "libcst", *wheels(target, python))
        for module in native_modules(other):
            shutil.copy(other / module, libraries / module)
    modules = native_modules(libraries)
    if len(modules) != len(PYTHONS):
        sys.exit(f"expected one native module of libcst for each Python, but found {modules}")


def native_modules(folder: Path) -> list[Path]:
    files = folder.rglob("*")
    return [file.relative_to(folder) for file in files if file.suffix in NATIVE_SUFFIXES]


def wheels(target: str, python: str) -> tuple[str, ...]:
    return (
        *("--python", sys.executable, "--only-binary", ":all:"),
        *("--python-version", python, "--python-platform", PLATFORMS[target]),
    )


def package(stage: Path, target: str, vsix: Path) -> None:
    vsce = ROOT / "node_modules" / "@vscode" / "vsce" / "vsce"
    flags = ("--no-dependencies", "--allow-missing-repository", "--skip-license")
    run("node", vsce, "package", *flags, "--target", target, "--out", vsix, cwd=stage)


def run(name: str, *arguments: str | Path, cwd: Path = ROOT) -> None:
    program = shutil.which(name) or shutil.which(name, path=sysconfig.get_path("scripts"))
    if program is None:
        sys.exit(f"{name} is needed to build the extension, and is not on PATH")
    command = [program, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")


if __name__ == "__main__":
    main()
