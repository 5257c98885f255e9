# `python3 tools/do.py site` stages the notebooks in _proc/ and renders them with these settings.
project:
  type: website
  output-dir: _docs
  resources: [katex, LICENSE, CITATION.cff]

website:
  title: regretlit
  favicon: favicon.svg
  search: true
  page-navigation: true
  bread-crumbs: false
  sidebar:
    style: docked
    collapse-level: 2
    contents:
      - { text: Start here, href: index.ipynb }
      - { section: Foundations, contents: "0_foundations/*.ipynb" }
      - { section: Minimax regret, contents: "1_regret/*.ipynb" }
      - { section: Finite samples, contents: "2_finite_sample/*.ipynb" }
      - { section: Applications, contents: "3_applications/*.ipynb" }
      - { section: Reference, contents: "4_reference/*.ipynb" }
      - { section: Project, contents: [CONTRIBUTING.md, CHANGELOG.md] }

format:
  html:
    theme: [default, styles.scss]
    toc: true
    code-copy: true
    html-math-method: { method: katex, url: /katex/ }
    grid: { sidebar-width: 280px, body-width: 900px }

execute:
  enabled: false
