git init -q .
if [ -f "$PACKAGE/husky.sh" ]; then
	node "$PACKAGE/lib/bin.js" install # before version 9
else
	node "$PACKAGE"/bin.*js
fi
cp .husky/_/* "$OUT"
