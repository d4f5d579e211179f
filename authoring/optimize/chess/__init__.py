"""King and rook against king, with Black to move."""
