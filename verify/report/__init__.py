"""Views of a run's outcomes: the terminal, Markdown, JSON, HTML and LaTeX."""
