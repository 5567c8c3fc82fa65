"""The functions and classes that `import dendrograph` offers."""
