"""Upload a run."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from push_scripts.repositories import Repository, origin, repositories_in
from push_scripts.uploading import Hub, HubError, Remote
from push_scripts.whole_models import shipped_models, standing_alone
from syntax_trees import InputError

SHIPPED = "shipped"

# What the Hub puts into a new repository, or a new static Space.
_STARTER_FILES = {".gitattributes", "README.md", "index.html", "style.css"}


class Pushed(NamedTuple):
    repo_id: str
    repo_type: str
    files: dict[str, int]
    """Each one's size in bytes."""
    url: str | None
    """A dry run has none."""


def _chosen(folder: str | Path, shipped: bool, only: Collection[str]) -> list[Repository]:
    if folder == SHIPPED and Path(SHIPPED).is_dir():
        raise InputError(f"{SHIPPED} means the package's models, and is a folder here too; for that, write ./{SHIPPED}")
    own = [] if folder == SHIPPED else list(repositories_in(Path(folder)))
    if not own and folder != SHIPPED:
        raise InputError(f"{folder} holds no dataset, model or metric; give the --out of `scpg run`")
    is_one_artefact = any(repository.folder == Path(folder) for repository in own)
    found = {repository.name: repository for repository in own}
    for repository in shipped_models() if folder == SHIPPED or (shipped and not is_one_artefact) else ():
        found.setdefault(repository.name, repository)
    if unknown := set(only) - found.keys():
        raise InputError(f"nothing is called {min(unknown)!r}; choose from {', '.join(found)}")
    sources = {origin(repository.fields) for repository in own if repository.record.kind == "dataset"}
    if len(sources) > 1 and not only:
        raise InputError(f"{folder} has datasets from {' and from '.join(sorted(sources))}; choose with --only")
    return [repository for name, repository in found.items() if not only or name in only]


def _check_target(repo_id: str, ours: Repository, there: Remote, public: bool, replace: bool) -> None:
    """Creating a repository that exists says nothing, and leaves its visibility as it is."""
    if not there.record and (there.commits > 1 or there.files - _STARTER_FILES):
        raise HubError(f"{repo_id} exists and scpg did not write it; use another --namespace, or --only the others")
    if not (there.is_private or public):
        raise HubError(f"{repo_id} is public; add --public, or make it private on the Hub")
    if there.record and origin(there.record) != origin(ours.fields) and not replace:
        raise HubError(
            f"{repo_id} was made from other data ({origin(there.record)}); add --replace, or --only the others"
        )
    has_others = there.commits > 2 or (there.record and there.record.get("fingerprint") != ours.record.fingerprint)
    if public and there.is_private and has_others:
        raise HubError(f"{repo_id} has earlier versions, which everyone would see too; make it public on the Hub first")


def push(
    folder: str | Path,
    namespace: str,
    *,
    public: bool = False,
    dry_run: bool = False,
    only: Collection[str] | str = (),
    shipped: bool = True,
    replace: bool = False,
    token: str | None = None,
    report: Callable[[Pushed], None] = lambda pushed: None,
) -> list[Pushed]:
    """Upload each dataset, model and metric in `folder` to `namespace`, and the shipped models whose names are free.

    `folder` can also be one artefact, or "shipped" for those models alone. Everything is checked before the first
    upload, and `report` is called after each. A dry run needs no token.
    """
    repositories = _chosen(folder, shipped, [only] if isinstance(only, str) else only)
    ids = [f"{namespace}/{repository.name}" for repository in repositories]
    for repo_id, repository in zip(ids, repositories, strict=True):
        repository.check()
        try:
            validate_repo_id(repo_id)
        except HFValidationError:
            raise InputError(f"{repo_id!r} is no Hub id; use letters, digits, '-', '_' and '.' in both parts") from None
    if hub := None if dry_run else Hub(token):
        hub.check_namespace(namespace)
        for repo_id, repository in zip(ids, repositories, strict=True):
            if there := hub.remote(repo_id, repository.repo_type):
                _check_target(repo_id, repository, there, public, replace)
    done = []
    for repo_id, repository in zip(ids, repositories, strict=True):
        with standing_alone(repository) as ready:
            files = ready.files(repo_id)
            sizes = {
                name: len(file) if isinstance(file, bytes) else file.stat().st_size for name, file in files.items()
            }
            url = hub.upload(repo_id, ready.repo_type, files, public) if hub else None
        done.append(Pushed(repo_id, ready.repo_type, sizes, url))
        report(done[-1])
    return done
