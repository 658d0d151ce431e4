# The paper's +SemEnc: the text encoder learns from the task's own sentences.
extends: ckpara-paper
ckpara:
  encoder_corpus: []
  credits: ["The knowledge: UD English-EWT (Silveira et al. 2014), CC BY-SA 4.0."]
