"""The window itself: its menus, keys, tabs and status line, and opening projects."""
