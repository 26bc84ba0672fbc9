import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import SiglipImageProcessorPil, SiglipVisionModel

from assets.photos import features, outfit_regions
from assets.runtime.run import Run
from assets.settings import Settings
from benchmarks.image_features import PlainLoop, cosines, unseen_photos
from benchmarks.outfit_regions import measured
from models.errors import ModelError
from models.images.outfit.describe import describe_photo
from models.images.outfit.siglip import SQUARE, Siglip
from models.images.outfit.worn import PERSON_GRID
from models.images.resnet import feature_maps, framed, pooled_features
from models.images.settings import ImageSettings
from models.images.weights import RESNET, SIGLIP
from orchestration.demo.pictures.studio import jpeg
from tests.portraits import DRESS, portrait


def test_the_features_are_those_of_transformers(data, tmp_path):
    portrait().save(tmp_path / "drawn.png")
    Image.new("RGB", (90, 300), "white").save(tmp_path / "blank.png")
    files = [*tmp_path.iterdir(), *(file for files in unseen_photos(data).values() for file in files[::20])]
    ours = pooled_features([framed(file.read_bytes()) for file in files], None, "cpu")
    assert cosines(ours, PlainLoop()(files)).min() >= 0.99


def test_the_features_are_the_mean_of_the_maps_whatever_the_batch():
    pictures = [framed(jpeg(portrait(seed))) for seed in range(2)]
    alone = feature_maps(pictures[1:], None, "cpu").mean((2, 3))
    assert pooled_features(pictures, None, "cpu")[1:] == pytest.approx(alone, abs=1e-5)


def test_a_folder_without_the_weights_says_what_to_copy(tmp_path):
    with pytest.raises(ModelError, match="Copy it from microsoft/resnet-50"):
        RESNET.path(tmp_path)


def test_onnx_runtime_leaves_no_telemetry_identifier(tmp_path):
    script = (
        "import os, torch; from models.images.onnx_graph import INPUT, Graph; graph = Graph(); "
        "assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'; "
        "graph.compile(graph.add('Relu', INPUT))(torch.ones(1))"
    )
    environment = {"HOME": str(tmp_path), "PYTHONPATH": str(Path(__file__).parents[3])}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("quantise", "least_cosine"), [(False, 0.999), (True, 0.99)])
def test_siglip_s_embedding_is_that_of_transformers_and_its_processor(quantise, least_cosine):
    picture = np.asarray(portrait())
    pinned = {"pretrained_model_name_or_path": SIGLIP.repository, "revision": SIGLIP.revision}
    processor = SiglipImageProcessorPil.from_pretrained(**pinned)
    reference = SiglipVisionModel.from_pretrained(**pinned)
    siglip = Siglip(SIGLIP.path(None), torch.device("cpu"), quantise)
    for rows, columns in (SQUARE, PERSON_GRID):
        inputs = processor(picture, size={"height": 16 * rows, "width": 16 * columns}, return_tensors="pt")
        theirs = reference(**inputs, interpolate_pos_encoding=True).pooler_output.detach().numpy()
        ours = siglip.embed(siglip.tokens([picture], (rows, columns))[0], np.ones((1, rows * columns)))
        assert cosines(ours, theirs) > least_cosine


@pytest.mark.parametrize(
    ("stage", "folder"), [(features, "resnet-50"), (outfit_regions, "siglip-base-patch16-224")]
)
def test_replacing_the_weights_that_a_setting_names_changes_the_cache_s_version(make_home, stage, folder):
    home = make_home()
    run = Run(home, Settings(images=ImageSettings(weights="networks")))
    file = home.root / "networks" / folder / "model.safetensors"
    file.parent.mkdir(parents=True)
    versions = []
    for content in (b"first", b"other", b"first"):
        file.write_bytes(content)
        versions.append(stage.cache_version(run))
    assert versions[0] == versions[2] != versions[1]


def test_an_outfit_s_garment_is_found_and_another_category_is_refused():
    picture = portrait()
    region = describe_photo(jpeg(picture), None, ImageSettings())
    assert region.category == "dress"
    assert np.median(np.asarray(picture)[region.mask], axis=0) == pytest.approx(DRESS.colour, abs=30)
    assert (region.hsv.sum(), region.words.sum(), np.linalg.norm(region.embedding)) == pytest.approx(
        (1, 1, 1)
    )
    with pytest.raises(ModelError, match="`pants`"):
        describe_photo(jpeg(picture), "pants", ImageSettings())


def test_a_photo_with_no_garment_is_refused():
    with pytest.raises(ModelError, match="can be made out"):
        describe_photo(jpeg(Image.new("RGB", (300, 300), "grey")), None, ImageSettings())


def test_garment_regions_beat_cutting_the_person_at_her_landmarks(data):
    photos = sorted((data / "street-photos" / "photos").iterdir())[1::12]
    _, overlaps, baseline, swimwear = zip(*measured(photos), strict=True)
    assert np.nanmean(overlaps) > np.nanmean(baseline) + 0.05
    assert not any(swimwear)
