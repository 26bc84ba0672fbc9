"""Reading SMPL-format files, including the official pickles, without running what is in them."""

import hashlib
import pickle
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.body.skeleton import JOINTS
from models.errors import ModelError

OPEN_MODEL = Path(__file__).with_name("open_body.npz")
BETAS = 10
POSE_FEATURES = 9 * (JOINTS - 1)
SMPL_VERTICES = 6890
_REQUIRED = ("v_template", "shapedirs", "J_regressor", "weights", "kintree_table", "f")
_OPTIONAL = ("posedirs", "vertex_names", "vertex_ids")
_HARMLESS = {
    "numpy": {"ndarray", "dtype", "_reconstruct", "_frombuffer", "scalar"},
    "copy_reg": {"_reconstructor"},
    "copyreg": {"_reconstructor"},
    "__builtin__": {"object", "set"},
    "builtins": {"object", "set"},
    "_codecs": {"encode"},
}


def model_name(path: Path | None) -> str:
    """A name with the file's checksum, so that the coefficients of different models are never mixed."""
    path = path or OPEN_MODEL
    try:
        checksum = hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError as error:
        raise ModelError(f"Cannot read the body model {path} ({error.strerror}): check smpl_file.") from None
    return f"{'open' if path == OPEN_MODEL else 'smpl'}-{checksum[:8]}"


def read_model(path: Path) -> dict[str, NDArray[Any]]:
    """The arrays that `smplx` needs, with the first ten shape directions."""
    try:
        with path.open("rb") as file:
            if path.suffix.lower() == ".npz":
                stored = np.load(file)
            else:
                stored = _Unpickler(file, encoding="latin1").load()
            names = [*_REQUIRED, *(name for name in _OPTIONAL if name in stored)]
            arrays = {name: _dense(stored[name]) for name in names}
        vertices = len(arrays["v_template"])
        arrays["shapedirs"] = arrays["shapedirs"][:, :, :BETAS]
    except (
        pickle.UnpicklingError,
        zipfile.BadZipFile,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise ModelError(
            f"{path} is not an SMPL model ({error}): set smpl_file to its .pkl or .npz."
        ) from None
    arrays.setdefault("posedirs", np.zeros((vertices, 3, POSE_FEATURES), np.float32))
    expected = {
        "v_template": (vertices if "vertex_ids" in arrays else SMPL_VERTICES, 3),
        "shapedirs": (vertices, 3, BETAS),
        "posedirs": (vertices, 3, POSE_FEATURES),
        "J_regressor": (JOINTS, vertices),
        "weights": (vertices, JOINTS),
    }
    for name, shape in expected.items():
        if arrays[name].shape != shape:
            raise ModelError(
                f"{path} has {name} of shape {arrays[name].shape}, not {shape}: "
                "set smpl_file to an SMPL model, not SMPL-H or SMPL-X."
            )
    return arrays


class _Pickled:
    """Stands in for a chumpy array or a SciPy matrix, and only keeps its state."""


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if package == "chumpy" or module.startswith("scipy.sparse"):
            return type(name, (_Pickled,), {})
        if name in _HARMLESS.get(package, ()):
            return super().find_class(module.replace("numpy.core", "numpy._core"), name)
        raise pickle.UnpicklingError(f"it would run {module}.{name}")


def _dense(value: Any) -> NDArray[Any]:
    if not isinstance(value, _Pickled):
        return np.asarray(value)
    state = vars(value)
    if "indptr" not in state:
        return np.asarray(state["x"])
    import scipy.sparse

    matrix = scipy.sparse.csr_array if type(value).__name__.startswith("csr") else scipy.sparse.csc_array
    return matrix((state["data"], state["indices"], state["indptr"]), shape=state["_shape"]).toarray()
