"""What makes training fast: a sparse first layer, and its optimizer."""
