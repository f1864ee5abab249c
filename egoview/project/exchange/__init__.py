"""What goes in and out of a project: label files, clips, features and saved models."""
