"""Which format a file has, once it is unpacked."""

import gzip
import io
import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.notes import listed


class Format(StrEnum):
    """The formats that are read, by the names that users know."""

    TEXT = "text"
    WORKBOOK = "workbook"
    PARQUET = "Parquet"
    STATA = "Stata"
    SAS = "SAS"
    SAS_TRANSPORT = "SAS transport"
    SPSS = "SPSS"
    SPSS_PORTABLE = "SPSS portable"


PROJECT_SUFFIX = ".fitbench"
JSON_SUFFIXES = ".json", ".jsonl", ".ndjson"
_WORKBOOK_SUFFIXES = ".xlsx", ".xlsm", ".xls", ".ods"
_BY_SUFFIX = {
    ".parquet": Format.PARQUET,
    ".dta": Format.STATA,
    ".sas7bdat": Format.SAS,
    ".xpt": Format.SAS_TRANSPORT,
    ".sav": Format.SPSS,
    ".zsav": Format.SPSS,
    ".por": Format.SPSS_PORTABLE,
}
SUFFIXES = (
    *(".arff", ".arff.gz", ".csv", ".csv.gz", ".tsv", ".tab", ".txt", ".data", ".dat", ".zip"),
    *_WORKBOOK_SUFFIXES,
    *JSON_SUFFIXES,
    *_BY_SUFFIX,
)
_ZIP = b"PK\3\4"
_BY_SIGNATURE = {
    _ZIP: Format.WORKBOOK,  # any other archive has been unpacked by then
    b"\xd0\xcf\x11\xe0": Format.WORKBOOK,
    b"PAR1\x15": Format.PARQUET,
    b"<stata_dta>": Format.STATA,
    b"$FL2@": Format.SPSS,
    b"$FL3@": Format.SPSS,
    b"HEADER RECORD*******LIB": Format.SAS_TRANSPORT,
}
# Each format that is not read: its suffixes, and how its files begin.
_REFUSED = {
    "a Fitbench project": (PROJECT_SUFFIX, b""),
    "a Fitbench model": (".fitmodel", b""),
    "an R data file": (".rds .rda .rdata", rb"RD[AX]\d\n|X\n\0\0\0"),
    "a MATLAB file": (".mat", rb"MATLAB \d\.\d MAT"),
    "an HDF5 file": (".h5 .hdf5 .hdf", rb"\x89HDF"),
    "a NetCDF file": (".nc", rb"CDF[\x01\x02]"),
    "a Feather (Arrow) file": (".feather .arrow", rb"ARROW1\0"),
    "an ORC file": (".orc", b""),
    "an Avro file": (".avro", rb"Obj\x01"),
    "a NumPy file": (".npy .npz", rb"\x93NUMPY"),
    "a Python pickle": (".pkl .pickle .joblib", rb"\x80[\x02-\x05]"),
    "an SQLite database": (".sqlite .sqlite3", rb"SQLite format"),
    "an SQL script": (".sql", b""),
    "an Access database": (".mdb .accdb", b""),
    "a dBase file": (".dbf", b""),
    "a binary Excel workbook (.xlsb)": (".xlsb", b""),
    "an Apple Numbers file": (".numbers", b""),
    "a JMP file": (".jmp", b""),
    "a Minitab file": (".mtw .mpj .mwx .mpx", b""),
    "a SAS catalogue of value labels": (".sas7bcat", b""),
    "a LIBSVM file": (".libsvm .svmlight", b""),
    "a Word document": (".doc .docx", b""),
    "an OpenDocument text": (".odt", b""),
    "a PowerPoint file": (".ppt .pptx", b""),
    "a Jupyter notebook": (".ipynb", b""),
    "a YAML file": (".yaml .yml", b""),
    "a PDF document": (".pdf", rb"%PDF-\d"),
    "an RTF document": (".rtf", rb"\{\\rtf"),
    "an HTML page": (".html .htm", rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table)[\s>]"),
    "an XML file": (".xml .xrff .fods", rb"(\xef\xbb\xbf)?\s*<\?xml"),
    "a tar archive": (".tar .tgz", b""),
    "a 7-Zip archive": (".7z", b""),
    "a RAR archive": (".rar", b""),
    "a bzip2 archive": (".bz2", b""),
    "an xz archive": (".xz", b""),
    "a Zstandard archive": (".zst", b""),
}
_ABOUT_THE_DATA = re.compile(r"(?i)(^|/)(\.|__MACOSX/|~\$|read.?me|licen[cs]e)")
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Contents:
    """A file's bytes and name, without the gzip or zip around them."""

    name: PurePosixPath
    data: bytes

    @property
    def suffix(self) -> str:
        """The name's last suffix, in lower case."""
        return self.name.suffix.lower()

    @property
    def format(self) -> Format:
        """By the first bytes, since files are misnamed, and else by the suffix."""
        _refuse_other_formats(self.suffix, self.data[:200])
        for signature, known in _BY_SIGNATURE.items():
            if self.data.startswith(signature):
                return known
        return _BY_SUFFIX.get(self.suffix, Format.TEXT)


def unpacked(path: Path, progress: Progress) -> Contents:
    """The file itself, what it holds if gzipped, or the one table in a zip archive."""
    _refuse_other_formats(path.suffix.lower(), b"")
    limits.check_bytes(path.stat().st_size)
    name, data = PurePosixPath(path.name), path.read_bytes()
    if data.startswith(_ZIP) and name.suffix.lower() not in _WORKBOOK_SUFFIXES:
        with ZipFile(io.BytesIO(data)) as archive:
            if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
                member = _only_table(archive)
                limits.check_bytes(archive.getinfo(member).file_size)
                name, data = PurePosixPath(member), _read_member(archive, member)
    if name.suffix.lower() == ".gz":
        name = PurePosixPath(name.stem)
    if data.startswith(b"\x1f\x8b"):
        with gzip.open(io.BytesIO(data)) as packed:
            size = 0  # measured first, so that too large a file is refused without being kept
            for chunk in iter(lambda: packed.read(_CHUNK), b""):
                progress(f"Unpacking {path.name}", 0)
                size += len(chunk)
                limits.check_bytes(size)
            packed.seek(0)
            data = packed.read(size)
    return Contents(name, data)


def _read_member(archive: ZipFile, member: str) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(archive.getinfo(member).file_size)
    except RuntimeError:
        raise InputError("It is locked, or packed in an unusual way. Unpack it first.") from None


def _only_table(archive: ZipFile) -> str:
    files = [name for name in archive.namelist() if not name.endswith("/")]
    files = [name for name in files if not _ABOUT_THE_DATA.search(name)]
    tables = [name for name in files if name.lower().endswith(SUFFIXES)] or files
    # Beside a table, a .txt file describes it.
    tables = [name for name in tables if not name.lower().endswith(".txt")] or tables
    if len(tables) != 1:
        raise InputError(
            f"A zip archive must hold one table, and this holds {listed(tables) or 'none'}. "
            "Unpack it, and open the one that you want."
        )
    return tables[0]


def _refuse_other_formats(suffix: str, start: bytes) -> None:
    for name, (suffixes, signature) in _REFUSED.items():
        if suffix in suffixes.split() or (signature and re.match(signature, start)):
            raise InputError(
                f"It is {name}, which Fitbench does not read as data. "
                "Save its table as .csv or .xlsx."
            )
