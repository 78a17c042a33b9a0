from scripts.public_api import read_snapshot, signatures


def test_the_snapshot_has_every_public_signature():
    """After a change made on purpose, run `python -m scripts.public_api` and tell it in the changelog."""
    assert signatures() == {name: signature for name, (_, signature) in read_snapshot().items()}


def test_each_name_is_marked():
    assert {mark for mark, _ in read_snapshot().values()} == {"stable", "provisional"}
