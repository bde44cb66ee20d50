"""One module per page, each with `render_page(context)`."""
