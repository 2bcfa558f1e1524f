git init -q .
# The stub names the interpreter as it was started: start it by a path that needs quotes, and by one that does not.
prefix=$(dirname "$(dirname "$(command -v pre-commit)")")
for kind in bare "needs quotes"; do
	mkdir "$OUT/$kind"
	ln -s "$prefix" "$NAME $kind"
	python=$prefix/bin/python3
	[ "$kind" = bare ] || python="$PWD/$NAME $kind/bin/python3"
	"$python" -m pre_commit install -f -c "$NAME.yaml" -t pre-commit
	"$python" -m pre_commit install -f -c "$NAME.yaml" -t commit-msg --allow-missing-config
	mv .git/hooks/pre-commit .git/hooks/commit-msg "$OUT/$kind"
done
