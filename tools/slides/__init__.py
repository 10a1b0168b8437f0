"""Build the slide decks, one reveal.js presentation for each class, from Markdown."""
