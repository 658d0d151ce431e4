"""Users' files in, rows out: the one reader behind every command. It loads neither torch nor `datasets`."""

from corpus_files.corpus import SPLITS, Corpus, Pair, Sentence, Skipped
from corpus_files.reading import read_corpus
from corpus_files.tables import read_table
from corpus_files.text_columns import read_column

__all__ = ["SPLITS", "Corpus", "Pair", "Sentence", "Skipped", "read_column", "read_corpus", "read_table"]
