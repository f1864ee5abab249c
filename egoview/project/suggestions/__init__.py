"""Between a project's labels, in seconds and names, and `egoview.assist`, in rows and numbers."""
