"""Local and star alignment of sentences, on top of the kernels."""
