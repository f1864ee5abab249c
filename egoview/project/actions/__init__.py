"""What a user can do to a project, a module per subject. `Project` joins them."""
