"""Builds the wheel with the standard library alone (PEP 517)."""

import base64
import hashlib
import json
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


class UnsupportedOperation(Exception):
    pass


def build_sdist(sdist_directory, config_settings=None):
    raise UnsupportedOperation("This package is built from the gamehost folder that it drives. Build a wheel.")


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    version = json.loads((ROOT / "package.json").read_bytes())["version"]
    info = f"gamehost-{version}.dist-info"
    files = {f"gamehost/{path.name}": path.read_bytes() for path in sorted((HERE / "gamehost").glob("*.py"))}
    files["gamehost/py.typed"] = b""
    # The installed package finds the command where it was installed from.
    files["gamehost/origin.txt"] = str(ROOT).encode()
    files[f"{info}/METADATA"] = _lines(
        "Metadata-Version: 2.1",
        "Name: gamehost",
        f"Version: {version}",
        "Summary: Play or test any game through gamehost",
        "License: MIT",
        "Requires-Python: >=3.9",
    )
    files[f"{info}/WHEEL"] = _lines("Wheel-Version: 1.0", "Generator: gamehost", "Root-Is-Purelib: true", "Tag: py3-none-any")
    files[f"{info}/RECORD"] = _lines(*(_record(*file) for file in files.items()), f"{info}/RECORD,,")
    name = f"gamehost-{version}-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory) / name, "w") as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
    return name


def _lines(*lines):
    return "".join(f"{line}\n" for line in lines).encode()


def _record(path, content):
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{path},sha256={digest},{len(content)}"
