"""The prose of the models' cards."""

import json

from dataset_builders.prompts import compact_prompt, sentence_prompt, tree_prompt
from model_cards.snippets import loading_lines
from syntax_trees import read_tree

_SOURCE, _EXEMPLAR = "The dog chased the cat.", "The letter was written by my aunt."
_SOURCE_TREE = read_tree("(ROOT (S (NP (DT The) (NN dog)) (VP (VBD chased) (NP (DT the) (NN cat))) (. .)))")
_TEMPLATE = read_tree("(ROOT (S (NP (DT ) (NN )) (VP (VBD ) (VP (VBN ) (PP ))) (. )))")

STAGE_SUMMARIES = {
    "stage1": "A T5 model that is pre-trained on the structure of trees (DSMT-T5's stage 1).",
    "stage2": "A T5 model that is pre-trained on constituency trees and their sentences (DSMT-T5's stage 2).",
}
STAGE_PROMPTS = {
    "stage1": "height selection height: 2 tree: (<node_7> (<node_2> <node_40>) <node_9>)",
    "stage2": "pos tagging: the dog chased the cat .",
}
STAGE_LIMITS = (
    "It does not paraphrase until it is fine-tuned. Its trees are only as good as the parser's that it learnt from."
)

SUMMARIES = {
    "target_based": "A T5 model that says a sentence in the shape of a template (DSMT-T5's target-based format).",
    "scpg_c": "A T5 model that says a sentence in the shape of an exemplar's template (DSMT-T5's SCPG/C).",
    "scpg_s": "A T5 model that says a sentence in the shape of an exemplar sentence (DSMT-T5's SCPG/S).",
    "compact": "A T5 model that says a sentence in the shape of an exemplar sentence or of a template.",
}
PROMPTS = {
    "target_based": tree_prompt(_SOURCE, _SOURCE_TREE, _TEMPLATE),
    "scpg_c": tree_prompt(_SOURCE, _SOURCE_TREE, _TEMPLATE),
    "scpg_s": sentence_prompt(_SOURCE, _EXEMPLAR),
    "compact": compact_prompt(_SOURCE, _EXEMPLAR),
}
LIMITS = (
    "English only, one sentence at a time. A paraphrase can change the meaning, lose names or numbers, or take words"
    " from the exemplar. Scores on mined exemplars, or on splits that scpg drew, are not comparable with published"
    " ones; the dataset's card says which these are."
)


def usage(name: str, prompt: str, saved_as: str) -> str:
    return (
        f"{loading_lines('dsmt_t5', name, saved_as == 'whole')}\n"
        f"prompt = {json.dumps(prompt)}\n"
        'ids = model.generate(**tokenizer(prompt, return_tensors="pt").to(model.device))\n'
        "print(tokenizer.decode(ids[0], skip_special_tokens=True))"
    )


CKPARA_SUMMARY = (
    "CKPara: a GRU model that says a sentence in the shape of a dependency tree. It learnt from single sentences,"
    " without pairs. The folder `knowledge` holds its word composable knowledge."
)
CKPARA_LIMITS = (
    "English only. It writes exactly one word for each word of the template, so a template that does not fit the source"
    " makes it invent or drop words. Its scores are given the reference's own parse, as in the paper, which tells it"
    " the reference's length and every relation. The parser that made those templates also judges the outputs."
)


def ckpara_usage(name: str, saved_as: str) -> str:
    return (
        f"{loading_lines('ckpara_model', name, saved_as == 'whole')}\n"
        'sources = ["what is the best way to learn english ?"]\n'
        '# The head and the relation of each word of "how can i cook rice ?"\n'
        'template = [(4, "advmod"), (4, "aux"), (4, "nsubj"), (0, "root"), (4, "obj"), (4, "punct")]\n'
        "ids = model.generate(**tokenizer.encode_inputs(sources, [template]).to(model.device))\n"
        "print(tokenizer.decode_outputs(ids, sources))"
    )
