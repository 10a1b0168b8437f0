"""Build and publishing tools. The notebooks never import this package."""
