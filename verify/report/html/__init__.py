"""report.html: one page that works offline. Start reading at `page`."""
