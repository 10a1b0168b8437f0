title: Is This Coin Fair?
author: the authors of Is This Coin Fair?
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*"]

# Set the url, or the environment variable BOOK_REPOSITORY, to get Binder and repository buttons.
repository:
  url: ""
  branch: main

execute:
  # Sphinx skips pages that have not changed; tools/sphinx/cache_invalidation.py covers `lib`.
  execute_notebooks: force
  timeout: 300
  raise_on_error: true
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath]

sphinx:
  recursive_update: true
  local_extensions:
    tools.sphinx: .
    tools.labs: .
    tools.slides.extension: .
    tools.runner: .
    tools.practice: .
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
  config:
    language: en
    myst_heading_anchors: 3
    html_static_path: [tools/static]
    html_css_files: [course.css]
    templates_path: [tools/templates]
    html_math_renderer: katex
    # Nothing links to Sphinx's indexes. The glossary, the reference and the search replace them.
    html_use_index: false
    html_domain_indices: false
    # The search box is in the bar above the page, since a long sidebar scrolls it out of view.
    html_sidebars:
      "**": [navbar-logo.html, sbt-sidebar-nav.html]
    html_context:
      default_mode: auto
    html_theme_options:
      # The default adds a second search box, which stops the phone menu from opening.
      navbar_persistent: []
      article_header_start: [toggle-primary-sidebar.html, search-button-field.html]
    # The default loads require.js from a CDN.
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    nb_render_markdown_format: myst
    nb_code_prompt_show: "Show the code that draws this"
    nb_code_prompt_hide: "Hide the code"
    autodoc_typehints: none
    autodoc_member_order: bysource
