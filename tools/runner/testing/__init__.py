"""Support code that the browser tests and benchmarks/page.py share. The site does not use it."""
