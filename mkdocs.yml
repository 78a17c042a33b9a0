site_name: sciwidgets
site_description: Turn a pile of scientific papers into one trustworthy table, inside a Jupyter notebook.
use_directory_urls: false
hooks: [scripts/docs_hooks.py]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_source: false
            inherited_members: true
            filters: ["!^_"]

markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences]

validation:
  omitted_files: warn
  anchors: warn

nav:
  - index.md
  - Extract:
      [notebook.md, runs.md, sources.md, builtin-extractor.md, models.md, model-extractor.md, exporters.md, workspace.md]
  - Read: [reading.md, pdf.md, quantities.md]
  - Check: [review.md, evaluation.md]
  - Clean: [cleaning.md, merging.md, consolidating.md, matching.md, plotting.md, tables.md, processors.md]
  - Search: [search.md]
  - Automate: [cli.md, config.md, scale.md, testing.md]
  - Look up: [limits.md, errors.md, benchmarks.md, architecture.md, reference.md]
