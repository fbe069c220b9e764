"""Speed, memory and size, each as a ratio of two things measured side by side."""
