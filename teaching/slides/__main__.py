"""Build the slide decks without the rest of the site."""

from tools.notebooks import ROOT
from tools.notices import collect_javascript_notices
from tools.slides.decks import SlideError
from tools.slides.markup import write_decks

if __name__ == "__main__":
    output_directory = ROOT / "_build" / "slides"
    try:
        write_decks(output_directory)
    except SlideError as error:
        raise SystemExit(error) from None
    # This directory is distributed without the site, so it needs its own licence notices.
    notices = "\n\n\n".join(
        f"{name} {version}\n\n{text}" for name, version, text in collect_javascript_notices()
    )
    (output_directory / "licences.txt").write_text(notices, encoding="utf-8")
    print(f"The slides are in {output_directory}")
