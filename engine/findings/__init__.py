"""What is said most, by whom, at what cost and when: clusters against the other columns.

Everything starts from a sparse matrix of documents by clusters, so a document may be in several.
"""
