"""Generate, parse, choose: `Paraphraser` and its parts. Import them by name; several load torch."""
