import pytest
from pydantic import ValidationError

from collarette.core.synthesis import Spec


def test_letter_case_and_nulls_do_not_change_a_spec():
    typed = {"Seed": 1, "METHOD": " PCA", "Camera": "Close", "pca": {"t": 9}, "samples": None}
    assert Spec(**typed) == Spec(seed=1, method="pca", camera="close", pca={"T": 9})
    assert Spec(Source="job", MRF={"Iterations": 2}).mrf.search == "tree"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"seed": 1, "Seed": 2}, "twice"), ({"samples": True}, "a number"), ({"sed": None}, "sed")],
)
def test_what_is_unclear_is_refused(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        Spec(**fields)
