"""Print the built HTML to one PDF with Chromium, without TeX."""
