library=$(dirname "$(find "$PACKAGE" -name distutils-precedence.pth | head -n 1)")
cp "$library/distutils-precedence.pth" "$library/_distutils_hack/__init__.py" "$OUT"

# Before 70.1 an editable install needs the wheel package as well.
[ -e "$library/setuptools/command/bdist_wheel.py" ] || exit 0

# An editable install of a project with a flat layout writes a finder module.
mkdir -p "project/$NAME"
cd project
touch "$NAME/__init__.py"
printf '[project]\nname = "%s"\nversion = "1.0"\n' "$NAME" >pyproject.toml
PYTHONPATH=$library python3 -c 'from setuptools import build_meta; build_meta.build_editable("dist")'
python3 -m zipfile -e dist/*.whl unpacked
cp unpacked/__editable__* "$OUT"
