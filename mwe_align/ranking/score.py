"""The default score."""

import numpy as np

from mwe_align.arrays import Floats
from mwe_align.mining.association import Association
from mwe_align.mining.stages import Mined
from mwe_align.parallel import Workers


def default_score(mined: Mined, association: Association, terms: bool, workers: Workers) -> Floats:
    return np.log(association.rankratio) + np.log(mined.table.distinct[mined.kept]) + association.logdice / 2
