"""Reading posts from files and writing labelled rows."""
