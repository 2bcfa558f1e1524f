environments uv venv -q --offline --python /usr/bin/python3
mkdir "$OUT/relocatable"
uv venv -q --offline --python /usr/bin/python3 --relocatable --prompt "$NAME" moved
cp moved/bin/activate* "$OUT/relocatable"
