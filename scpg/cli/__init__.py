"""The command line. Heavy imports stay inside the commands, so that `--help` answers at once."""

import os
import re
import sys

import typer

from scpg.cli import judging, making, paraphrasing, publishing
from scpg.cli.starting import without_teardown
from syntax_trees import InputError

app = typer.Typer(
    help="Say this sentence in the shape of that one.",
    epilog="Example: scpg run my-pairs.csv",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.add_typer(paraphrasing.app)
app.add_typer(making.app)
app.add_typer(judging.app)
app.add_typer(publishing.app)

# Arrow, safetensors and torch each report a failed write in their own way.
_FULL_DISK = re.compile("No space left on device|Disk quota exceeded|File too large|file write failed|unexpected pos")


def _quiet_libraries() -> None:
    """Leave stderr to our own progress bars, unless the user asks for more."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    if sys.argv[1:2] != ["push"] or "--dry-run" in sys.argv:
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


def _fail(message: str) -> int:
    print(f"scpg: {' '.join(message.split())}", file=sys.stderr)
    return 2


def _exit_status() -> int:
    try:
        return app(sys.argv[1:] or ["--help"], prog_name="scpg", standalone_mode=False) or 0
    except InputError as error:
        return _fail(str(error))
    except typer.TyperException as error:
        return _fail(f"{error.format_message().rstrip('.')}; see --help")
    except Exception as error:
        from model_cards import RecordError

        if _FULL_DISK.search(f"{error} {error.__context__}"):
            return _fail("the disk is full; free some space, then repeat the command, which keeps what is finished")
        if isinstance(error, OSError | RecordError):
            return _fail(
                f"{name}: {error.strerror}" if isinstance(error, OSError) and (name := error.filename) else str(error)
            )
        raise


def main() -> None:
    _quiet_libraries()
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.exit(_exit_status())


def script() -> None:
    """`main`, for a process that does nothing else."""
    if sys.argv[1:2] == ["paraphrase"]:
        without_teardown(main)
    else:
        main()
