from collegia.demo.corpus import DemoCorpus
from collegia.demo.istex_xml import write_archive
from collegia.tables import paths
from collegia.tables.store import ResultStore


def generate_demo(store: ResultStore, *, seed: int) -> None:
    """Write the synthetic corpus and its ground truth."""
    demo = DemoCorpus(seed)
    write_archive(demo.generate_papers(), store.get_path(paths.DEMO_CORPUS))
    store.write_json(paths.DEMO_TRUTH, demo.get_ground_truth())
