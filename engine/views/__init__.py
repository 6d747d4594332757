"""What the pages draw of a result: maps, the heatmap, search and unusual texts."""
