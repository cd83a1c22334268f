"""Copy labels and the decoding mask of BioCopy (Liu et al. 2021), free of any model framework."""
