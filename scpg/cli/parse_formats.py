"""The output formats of `scpg parse`. Each gives one entry for each input line, blank lines too."""

from corpus_files.writing import json_line
from syntax_parsers import Parse


def brackets(number: int, text: str, parse: Parse) -> str:
    return str(parse.tree) if parse.dependencies else ""


def conllu(number: int, text: str, parse: Parse) -> str:
    lines = [f"# sent_id = {number}", f"# text = {' '.join(text.split())}".rstrip(), parse.dependencies.to_conllu()]
    return "".join(f"{line}\n" for line in lines if line)


def jsonl(number: int, text: str, parse: Parse) -> str:
    return json_line({"text": text, "tree": str(parse.tree), **vars(parse.dependencies)}).removesuffix("\n")


FORMATS = {"brackets": brackets, "conllu": conllu, "jsonl": jsonl}
