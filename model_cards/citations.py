"""The papers that a card can ask its reader to cite."""

from typing import Literal

Paper = Literal["dsmt-t5", "ckpara"]

BIBTEX: dict[Paper, str] = {
    "dsmt-t5": """@inproceedings{liu2024dual,
  title = {Dual-Stage Multi-Task Syntax-Oriented Pre-Training for Syntactically Controlled Paraphrase Generation},
  author = {Liu, Hongxu and Wang, Xiaojie and Sun, Jiashen and Zeng, Ke and Wan, Guanglu},
  booktitle = {Findings of the Association for Computational Linguistics: ACL 2024},
  year = {2024}
}""",
    "ckpara": """@inproceedings{liu2023unsupervised,
  title = {Unsupervised Paraphrasing under Syntax Knowledge},
  author = {Liu, Tianyuan and Sun, Yuqing and Wu, Jiaqi and Xu, Xi and Han, Yuchen and Li, Cheng and Gong, Bin},
  booktitle = {Proceedings of the AAAI Conference on Artificial Intelligence},
  year = {2023}
}""",
}
