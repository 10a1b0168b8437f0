"""Entry point for `python -m teaching.slides`. The builder is in tools/slides."""
