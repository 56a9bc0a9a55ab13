"""The view of the workspace, its log of questions, the file tree and the tables of facts."""
