"""Find CoreNLP's jars, and fetch them from Maven Central."""

import hashlib
import os
import re
import urllib.request
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path

from model_kit.folders import cache_home
from syntax_parsers.base import ParserError

DEFAULT_VERSION = "3.9.2"
MAVEN_CENTRAL = "https://repo.maven.apache.org/maven2"

_JARS = ("", "-models", "-models-english")
_CODE_JAR = re.compile(r"stanford-corenlp-(\d+(?:\.\d+)+)\.jar")
_TIMEOUT = 300


def default_home() -> Path:
    """`CORENLP_HOME`, or else a folder in the user's cache."""
    return Path(os.environ.get("CORENLP_HOME") or cache_home() / "corenlp")


def _versions(home: Path) -> list[str]:
    return sorted(match[1] for jar in home.glob("*.jar") if (match := _CODE_JAR.fullmatch(jar.name)))


def installed_version(home: Path) -> str:
    versions = _versions(home)
    if not versions:
        raise ParserError(f"no CoreNLP in {home}; run `scpg fetch-corenlp`, or set CORENLP_HOME to its folder")
    if len(versions) > 1:
        raise ParserError(f"{home} holds CoreNLP {' and '.join(versions)}; keep one version in a folder")
    return versions[0]


def _download(url: str, path: Path, progress: Callable[[int, int], None] | None) -> None:
    partial = path.with_suffix(".part")
    digest = hashlib.sha1(usedforsecurity=False)
    try:
        with urllib.request.urlopen(f"{url}.sha1", timeout=_TIMEOUT) as response:
            expected = response.read(40).decode(errors="replace")
        with urllib.request.urlopen(url, timeout=_TIMEOUT) as response, partial.open("wb") as file:
            while block := response.read(1 << 20):
                file.write(block)
                digest.update(block)
                if progress:
                    progress(file.tell(), int(response.headers.get("Content-Length", 0)))
        if digest.hexdigest() != expected:
            raise ParserError(f"{path.name} arrived damaged (its checksum differs); run the command again")
        partial.replace(path)
    except (OSError, HTTPException) as error:
        raise ParserError(f"cannot fetch {url}: {error}; check the version and the network") from error
    finally:
        partial.unlink(missing_ok=True)


def fetch_corenlp(
    home: str | Path | None = None,
    version: str = DEFAULT_VERSION,
    repository: str = MAVEN_CENTRAL,
    progress: Callable[[int, int], None] | None = None,
) -> Path:
    """Download the jars that `home` lacks, check them, and return the folder."""
    if not _CODE_JAR.fullmatch(f"stanford-corenlp-{version}.jar"):
        raise ParserError(f"{version!r} is no CoreNLP version; write one like {DEFAULT_VERSION}")
    folder = Path(home or default_home())
    if others := set(_versions(folder)) - {version}:
        raise ParserError(f"{folder} already holds CoreNLP {min(others)}; give version {version} another folder")
    folder.mkdir(parents=True, exist_ok=True)
    # The code jar comes last: a folder counts as installed once it is there.
    for suffix in reversed(_JARS):
        name = f"stanford-corenlp-{version}{suffix}.jar"
        if not (folder / name).exists():
            _download(f"{repository}/edu/stanford/nlp/stanford-corenlp/{version}/{name}", folder / name, progress)
    return folder
