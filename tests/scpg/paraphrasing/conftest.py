import pytest

from scpg import Paraphraser


@pytest.fixture(scope="session")
def paraphraser(parser):
    return Paraphraser.from_pretrained(parser=parser)


@pytest.fixture
def cli(cli, paraphraser, monkeypatch):
    monkeypatch.setattr(Paraphraser, "from_pretrained", lambda *given: paraphraser)
    return cli
