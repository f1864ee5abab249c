"""All that menus, buttons and keys can do."""
