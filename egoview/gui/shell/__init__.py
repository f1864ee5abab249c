"""The window itself: its menus, keys, steps and status line, and opening projects."""
