"""BERT-like encoders in 8-bit integers, with neither torch nor transformers."""
