"""How a card's example names and loads its own repository."""

import json


def place(name: str) -> str:
    """Stands in an example until the repository has an id."""
    return json.dumps(f"path/to/{name}")


def with_id(card: str, name: str, repo_id: str) -> str:
    return card.replace(place(name), json.dumps(repo_id))


def loading_lines(package: str, name: str, is_whole: bool) -> str:
    """They define `model` and `tokenizer`. Only `package` can load a model that is not whole."""
    if not is_whole:
        return (
            f"from {package}.loading import load_model\n\n"
            f"model, tokenizer = load_model({place(name)})  # with no argument, the model that ships with scpg"
        )
    return (
        "from transformers import AutoModel, AutoTokenizer\n\n"
        f"name = {place(name)}\n"
        f"# With scpg installed, `import {package}` takes the place of trust_remote_code.\n"
        "model = AutoModel.from_pretrained(name, trust_remote_code=True)\n"
        "tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=True)"
    )
