"""Questions answered on a circuit, without listing its dendrograms."""
