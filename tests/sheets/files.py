"""Saves rows in each format that the bot reads."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter
import xlwt
from PIL import Image

_ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
_ODS_NAMES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text", "manifest")
)


def as_csv(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_tsv(rows):
    return as_csv(rows, "\t")


def as_xlsx(rows, edit=None, **more):
    """`edit` gets the workbook and its first worksheet; `more` holds other worksheets by title."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_formulas": False}) as workbook:
        for title, each in {"First": rows, **more}.items():
            worksheet = workbook.add_worksheet(title)
            for number, row in enumerate(each):
                worksheet.write_row(number, 0, row)
        if edit:
            edit(workbook, workbook.worksheets()[0])
    return file.getvalue()


def picture(colour="teal", format="PNG", size=(16, 16)):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, format)
    return file.getvalue()


def with_pictures(rows, pictures, *, in_cell=False, **options):
    """An XLSX file. `pictures` holds each one's bytes by its cell, such as C2."""

    def place(_, worksheet):
        put = worksheet.embed_image if in_cell else worksheet.insert_image
        for cell, data in pictures.items():
            put(cell, "picture", {"image_data": io.BytesIO(data), **options})

    return as_xlsx(rows, place)


def with_part(data, name, change):
    """A zip file, with one member changed."""
    members = unzipped(data)
    return as_zip(members | {name: change(members[name])})


def as_xls(rows):
    file = io.BytesIO()
    workbook = xlwt.Workbook()
    worksheet = workbook.add_sheet("First")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            worksheet.write(number, column, cell)
    workbook.save(file)
    return file.getvalue()


def as_ods(rows, more_xml=""):
    body = "".join(map(ods_row, rows))
    content = (
        f"<office:document-content {_ODS_NAMES}><office:body><office:spreadsheet>"
        f'<table:table table:name="First">{body}{more_xml}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    manifest = f"<manifest:manifest {_ODS_NAMES}/>"
    return as_zip(
        {"mimetype": _ODS_TYPE, "META-INF/manifest.xml": manifest, "content.xml": content}
    )


def ods_row(row):
    cells = "".join(map(ods_cell, row or [""]))
    return f"<table:table-row>{cells}</table:table-row>"


def ods_repeated_row(cell, rows, columns):
    """One cell that stands for a rectangle of equal ones."""
    start = f'<table:table-row table:number-rows-repeated="{rows}">'
    return f"{start}{ods_cell(cell, columns)}</table:table-row>"


def ods_cell(cell, repeats=1):
    start = "<table:table-cell"
    if repeats > 1:
        start += f' table:number-columns-repeated="{repeats}"'
    if cell == "":
        return f"{start}/>"
    kind = '"string"' if isinstance(cell, str) else f'"float" office:value="{cell}"'
    text = f"<text:p>{escape(str(cell))}</text:p>"
    return f"{start} office:value-type={kind}>{text}</table:table-cell>"


def as_zip(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


FORMATS = {"CSV": as_csv, "TSV": as_tsv, "XLSX": as_xlsx, "XLS": as_xls, "ODS": as_ods}
