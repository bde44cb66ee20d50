"""Dataset storage, word look-up and the derivation of colexification edges."""

from colexis.lexicon.dataset import Dataset
from colexis.lexicon.files import GraphFiles
from colexis.lexicon.lexicon import Lexicon
from colexis.lexicon.resolution import Concept

__all__ = ["Concept", "Dataset", "GraphFiles", "Lexicon"]
