# Each stage on one of its tasks. Choose others with --set stage1.task=NAME and --set stage2.task=NAME.
extends: paper
stage1: {task: treeposition_indexing}
stage2: {task: pruned_tree_parse}
