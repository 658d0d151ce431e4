"""The Penn Treebank's labels, with those that OntoNotes and the web treebank add."""

PHRASE_LABELS = (
    "ROOT S SBAR SBARQ SINV SQ ADJP ADVP CONJP FRAG INTJ LST NAC NML NP NX PP PRN PRT QP RRC UCP VP"
    " WHADJP WHADVP WHNP WHPP X"
).split()

TAGS = (
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH"
    " VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ADD AFX GW HYPH NFP XX . , : $ # `` '' \"\" -LRB- -RRB-"
).split()
