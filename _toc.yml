format: jb-book
root: chapters/00-start-here
parts:
  - caption: One coin, every way
    chapters:
      - file: chapters/01-bayes-table
      - file: chapters/02-pmf
      - file: chapters/03-conjugate-beta
      - file: chapters/04-z-test
      - file: chapters/05-is-it-fair
      - file: chapters/06-pymc
  - caption: In practice
    chapters:
      - file: chapters/07-how-many-flips
      - file: chapters/08-peeking
      - file: chapters/09-checking-the-model
      - file: chapters/10-two-coins
      - file: chapters/11-many-flippers
      - file: chapters/12-your-own-coin
      - file: chapters/your-file
  - caption: Practice and homework
    chapters:
      - file: chapters/practice
      - file: chapters/homework-1
      - file: chapters/homework-2
      - file: chapters/homework-3
      - file: chapters/homework-4
      - file: chapters/homework-5
      - file: chapters/homework-6
      - file: chapters/write-up-rubric
  - caption: For reference
    chapters:
      - file: chapters/how-to-run
      - file: chapters/which-method
      - file: chapters/glossary
      - file: chapters/reference
      - file: chapters/sources
      - file: chapters/teaching-guide
      - file: chapters/class-flips
