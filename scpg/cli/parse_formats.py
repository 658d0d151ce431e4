"""The output formats of `scpg parse`. Each gives one entry for each input line, blank lines too."""

import json

from syntax_parsers import Parse


def brackets(number: int, text: str, parse: Parse) -> str:
    return str(parse.tree) if parse.dependencies else ""


def conllu(number: int, text: str, parse: Parse) -> str:
    lines = [f"# sent_id = {number}", f"# text = {' '.join(text.split())}".rstrip(), parse.dependencies.to_conllu()]
    return "".join(f"{line}\n" for line in lines if line)


def jsonl(number: int, text: str, parse: Parse) -> str:
    line = json.dumps({"text": text, "tree": str(parse.tree), **vars(parse.dependencies)}, ensure_ascii=False)
    # Some readers end a line at these three.
    return line.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


FORMATS = {"brackets": brackets, "conllu": conllu, "jsonl": jsonl}
