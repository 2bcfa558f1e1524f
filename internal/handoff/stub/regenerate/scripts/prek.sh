git init -q .
echo 'repos: []' >.pre-commit-config.yaml
program=$(command -v "$PACKAGE/prek" || command -v prek)
# The stub names the program: start it from a path that needs quotes, and from one that does not.
for kind in bare "needs quotes"; do
	mkdir "$OUT/$kind" "$NAME-$kind"
	cp "$program" "$NAME-$kind"
	"$NAME-$kind/prek" install -f -t pre-commit
	"$NAME-$kind/prek" install -f -t commit-msg --allow-missing-config
	mv .git/hooks/pre-commit .git/hooks/commit-msg "$OUT/$kind"
done
