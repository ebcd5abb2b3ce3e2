"""The text of a page, a Markdown or Word file, a PDF or an e-mail. Nothing that a file links to is opened."""
