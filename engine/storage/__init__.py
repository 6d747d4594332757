"""What textstrata keeps on disk between runs."""
