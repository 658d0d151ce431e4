import time
from functools import partial
from types import SimpleNamespace

import pytest
from huggingface_hub import HfApi, constants
from huggingface_hub.utils import _http

from push_scripts import uploading
from tests.hub import TOKEN, running_hub


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    """The client that pushes talks to it alone. Waits are noted in `hub.waits`, and take no time."""
    with running_hub() as server:
        server.waits = []
        monkeypatch.setattr(uploading, "HfApi", partial(HfApi, endpoint=server.url))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        for module in (uploading, _http):
            monkeypatch.setattr(module, "time", SimpleNamespace(**vars(time) | {"sleep": server.waits.append}))
        yield server
