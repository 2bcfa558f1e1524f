git init -q .
chmod -f +x "$PACKAGE/bin/lefthook" || true
mkdir "$NAME"
cp "$(command -v lefthook)" "$NAME"
run=0
for rc in "" "rc: ./$NAME.rc"; do
	for assert in "" "assert_lefthook_installed: true"; do
		for root in "" "root: $NAME/"; do
			printf '%s\n%s\npre-commit:\n  commands:\n    check:\n      run: "true"\n      %s\n' "$rc" "$assert" "$root" >lefthook.yml
			"$NAME/lefthook" install
			run=$((run + 1))
			mkdir "$OUT/$run"
			mv .git/hooks/pre-commit "$OUT/$run"
		done
	done
done
