"""Talk to the Hub: one commit a repository, bounded retries, and one line for each failure."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from httpx2 import HTTPError
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled, RepositoryNotFoundError
from huggingface_hub.utils import parse_ratelimit_headers

from model_cards import RECORD_FILE
from syntax_trees import InputError

Result = TypeVar("Result")

WAITS = (2, 8, 30)
"""Seconds before each further try. Within one try the client itself repeats some requests, up to five times."""
LONGEST_WAIT = 300

_CURES = {
    401: "the Hub refused the token; set a new one in HF_TOKEN, or else unset that and run `hf auth login`",
    403: "the token may not write there; use one with write access, or another --namespace",
    429: "the Hub's rate limit is reached; wait, then push again",
}


class Remote(NamedTuple):
    is_private: bool
    files: set[str]
    record: dict[str, Any]
    """Empty if scpg did not write it."""
    commits: int
    """The Hub makes the first."""


class HubError(InputError):
    """The Hub refused, or could not be reached. The same push can be repeated."""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _refusal(error: BaseException) -> HfHubHTTPError | None:
    """The client wraps a failed file upload in a `RuntimeError`."""
    return next((cause for cause in _causes(error) if isinstance(cause, HfHubHTTPError)), None)


def _wait(error: BaseException, planned: float) -> float | None:
    """How long to wait before another try, if one can help."""
    if refusal := _refusal(error):
        status, headers = refusal.response.status_code, refusal.response.headers
        limit, asked = parse_ratelimit_headers(headers), headers.get("Retry-After", "")
        wait = int(asked) if asked.isdecimal() else limit.reset_in_seconds if limit and status == 429 else planned
        return wait if (status in (408, 429) or status >= 500) and wait <= LONGEST_WAIT else None
    # The client reads some error pages as JSON before it looks at their status.
    passing = (HTTPError, ConnectionError, TimeoutError, RuntimeError, json.JSONDecodeError)
    causes = list(_causes(error))
    is_lasting = any(isinstance(cause, OfflineModeIsEnabled | PermissionError) for cause in causes)
    return planned if any(isinstance(cause, passing) for cause in causes) and not is_lasting else None


class Hub:
    """The Hub of `HF_ENDPOINT`."""

    def __init__(self, token: str | None) -> None:
        self._token = (token or get_token() or "").strip()
        if not self._token:
            raise HubError("no Hub token; run `hf auth login` or set HF_TOKEN, with a token that may write")
        if not (self._token.isascii() and self._token.isprintable()):
            raise HubError("the Hub token holds a character that no token has; copy it again")
        self.api = HfApi(token=self._token, library_name="scpg")

    def _reason(self, error: BaseException) -> str:
        if isinstance(error, OfflineModeIsEnabled):
            return "the client is offline; unset HF_HUB_OFFLINE"
        refusal = _refusal(error)
        if refusal:
            status, said = refusal.response.status_code, refusal.server_message or refusal.response.reason_phrase
            cure = f"the Hub answered {status}; {'push again later' if status >= 500 else 'mend what it names'}"
            reason = f"{_CURES.get(status, cure)} ({said})"
        elif _wait(error, 0) is None:
            reason = str(error)
        else:
            reason = f"the connection failed ({[*_causes(error)][-1]}); check the network, then push again"
        return " ".join(reason.replace(self._token, "TOKEN").split())

    def _trying(self, what: str, call: Callable[[], Result]) -> Result:
        waits = iter(WAITS)
        while True:
            try:
                return call()
            except InputError:
                raise
            except (HTTPError, OSError, RuntimeError, ValueError) as error:
                planned = next(waits, None)
                if planned is None or (wait := _wait(error, planned)) is None:
                    raise HubError(f"{what}: {self._reason(error)}") from None
                print(f"scpg: {what}: {self._reason(error).partition(';')[0]}; next try in {wait} s", file=sys.stderr)
                time.sleep(wait)

    def check_namespace(self, namespace: str) -> None:
        user = self._trying("logging in", self.api.whoami)
        own = [user["name"], *(organisation["name"] for organisation in user.get("orgs", ()))]
        if namespace.lower() not in map(str.lower, own):
            raise HubError(f"the token's owner is no member of {namespace}; choose --namespace from {', '.join(own)}")

    def _remote(self, repo_id: str, repo_type: str) -> Remote | None:
        try:
            info: Any = self.api.repo_info(repo_id, repo_type=repo_type)
        except RepositoryNotFoundError:
            return None
        files, record = {file.rfilename for file in info.siblings or ()}, {}
        if RECORD_FILE in files:
            with TemporaryDirectory() as scratch:
                path = self.api.hf_hub_download(repo_id, RECORD_FILE, repo_type=repo_type, cache_dir=scratch)
                with suppress(ValueError, TypeError):
                    record = dict(json.loads(Path(path).read_bytes()))
        return Remote(bool(info.private), files, record, len(self.api.list_repo_commits(repo_id, repo_type=repo_type)))

    def remote(self, repo_id: str, repo_type: str) -> Remote | None:
        return self._trying(repo_id, lambda: self._remote(repo_id, repo_type))

    def upload(self, repo_id: str, repo_type: str, files: Mapping[str, Path | bytes], public: bool) -> str:
        """Return the repository's URL. What an earlier push wrote and this one lacks is deleted; other files stay.

        The client skips a commit that changes nothing, so a try whose answer was lost is not made twice.
        """

        def attempt() -> str:
            sdk = "static" if repo_type == "space" else None
            url = self.api.create_repo(repo_id, repo_type=repo_type, private=not public, exist_ok=True, space_sdk=sdk)
            there = self._remote(repo_id, repo_type)
            ours = there.files.intersection(there.record.get("files", ())) if there else set()
            additions = [CommitOperationAdd(name, content) for name, content in files.items()]
            deletions = [CommitOperationDelete(name, is_folder=False) for name in sorted(ours - files.keys())]
            self.api.create_commit(
                repo_id, [*additions, *deletions], commit_message="Upload with scpg", repo_type=repo_type
            )
            if public and there and there.is_private:
                self.api.update_repo_settings(repo_id, private=False, repo_type=repo_type)
            return str(url)

        return self._trying(repo_id, attempt)
