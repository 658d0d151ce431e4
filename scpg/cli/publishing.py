"""The commands that make results available elsewhere."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from syntax_trees.text_files import printable

if TYPE_CHECKING:
    from push_scripts import Pushed

app = typer.Typer()


def _print(pushed: "Pushed") -> None:
    size = f"{len(pushed.files)} files, {sum(pushed.files.values()) / 1e6:,.1f} MB"
    print(f"{pushed.url or pushed.repo_id} ({pushed.repo_type}; {size})", flush=True)
    for name, count in () if pushed.url else pushed.files.items():
        print(f"  {count:>13,}  {printable(name)}")


@app.command(epilog="Example: scpg push dsmt --namespace my-org --dry-run")
def push(
    folder: Annotated[str, Argument(metavar="DIR", help="A run's folder, one artefact in it, or the word shipped.")],
    namespace: Annotated[str, Option(help="Your user name on the Hub, or an organisation of yours.")],
    public: Annotated[bool, Option("--public", help="Let everyone see them. Default: private.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the files and their sizes, and upload nothing.")] = False,
    only: Annotated[list[str] | None, Option(metavar="NAME", help="Upload only this one. Repeatable.")] = None,
    no_shipped: Annotated[bool, Option("--no-shipped", help="Leave out the models that ship with scpg.")] = False,
    replace: Annotated[bool, Option("--replace", help="Overwrite repositories made from other data.")] = False,
) -> None:
    """Upload a run's datasets, models and metrics to the Hub. Run it again after a failure."""
    import push_scripts

    done = push_scripts.push(
        folder,
        namespace,
        public=public,
        dry_run=dry_run,
        only=only or (),
        shipped=not no_shipped,
        replace=replace,
        report=_print,
    )
    verb = "Would upload" if dry_run else "Uploaded"
    print(f"{verb} {len(done)} {'public' if public else 'private'} repositor{'y' if len(done) == 1 else 'ies'}.")


@app.command(epilog="Example: scpg register-metrics")
def register_metrics() -> None:
    """Make evaluate.load("ted") and the other three names work with no import."""
    from evaluate_metrics.shims import add_shims

    print(*(f"Wrote {path}" for path in add_shims()), "Undo it with `scpg unregister-metrics`.", sep="\n")


@app.command(epilog="Example: scpg unregister-metrics")
def unregister_metrics() -> None:
    """Undo register-metrics."""
    from evaluate_metrics.shims import remove_shims

    print("\n".join(f"Removed {folder}" for folder in remove_shims()) or "No metric was registered.")
