"""Enable the Binder and repository buttons if the repository's URL is configured."""

import os

from sphinx.application import Sphinx
from sphinx.config import Config

BINDER_OPTIONS = {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}


def configure_buttons(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    url = options["repository_url"] or os.getenv("BOOK_REPOSITORY", "")
    url = url.strip().rstrip("/").removesuffix(".git")
    options["repository_url"] = url
    options["use_repository_button"] = bool(url)
    options["launch_buttons"] = BINDER_OPTIONS if url else {}


def setup(app: Sphinx) -> None:
    app.connect("config-inited", configure_buttons, priority=100)
